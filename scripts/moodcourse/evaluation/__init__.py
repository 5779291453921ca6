"""Statistics that judge a grouping, whichever method made it."""
