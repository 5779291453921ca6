"""How the files of each built-in cohort are described, as a user would describe their own."""
