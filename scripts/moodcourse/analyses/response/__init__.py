"""Response by arm, which no grouping of the patients has a say in."""
