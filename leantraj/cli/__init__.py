"""The command line. Modules here import the library inside functions, so `--help` is quick."""
