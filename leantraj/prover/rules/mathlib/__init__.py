"""The rules for goals that import Mathlib. They are unranked, and state their own search costs."""
