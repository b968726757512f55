"""What the writing pack shows on the board."""
