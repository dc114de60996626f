"""The records and errors that every other package uses."""
