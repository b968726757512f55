"""The coding pack on the board."""
