"""How often our tests and intervals are wrong, in simulations with a known truth."""
