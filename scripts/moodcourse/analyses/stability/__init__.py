"""How far any method's groups move when they are found again."""
