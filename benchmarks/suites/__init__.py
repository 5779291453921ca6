"""One module per table of docs/performance.md. `measure()` yields its rows, and `PEERS` names the packages raced."""
