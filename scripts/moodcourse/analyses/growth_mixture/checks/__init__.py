"""Whether the results hold."""
