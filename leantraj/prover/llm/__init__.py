"""Language models and other policies, whose candidates join those of the rules."""
