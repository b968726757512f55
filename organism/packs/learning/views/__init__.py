"""What the learning pack shows on the board."""
