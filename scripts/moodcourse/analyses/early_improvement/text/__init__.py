"""The report's section: findings, cautions, exhibits and methods."""
