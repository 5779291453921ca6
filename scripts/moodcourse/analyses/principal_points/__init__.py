"""Principal points: cut one population of curves into k representative courses."""
