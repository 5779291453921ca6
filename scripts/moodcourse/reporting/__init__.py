"""Figure style, table files and formats, and the HTML page."""
