"""The rules that generate candidates. To add one, append it to the `RULES` of a module here."""
