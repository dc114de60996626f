"""Result records as terminal text or HTML."""
