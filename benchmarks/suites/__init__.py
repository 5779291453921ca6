"""One module per engine, each with `measure()`, which yields rows."""
