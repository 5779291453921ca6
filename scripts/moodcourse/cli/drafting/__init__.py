"""Draft a config from the look of data files, for `moodcourse init`."""
