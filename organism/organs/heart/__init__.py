"""Heart: every check, and the one verdict."""
