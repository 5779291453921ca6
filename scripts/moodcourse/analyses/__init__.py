"""One package per paper: its steps, tables, figures and report section."""
