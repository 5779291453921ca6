"""From the files that users bring to a harmonised data set or survey."""
