"""The command line. Each command has a module with `add_arguments` and `run`, and imports its work lazily."""
