"""Making a correct proof shorter or faster."""
