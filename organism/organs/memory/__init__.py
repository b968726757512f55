"""Memory: the knowledge store. All of it can be rebuilt from the notes."""
