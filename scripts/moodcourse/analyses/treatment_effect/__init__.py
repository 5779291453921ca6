"""The treatment effect, as a trial report gives it."""
