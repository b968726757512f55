"""The HTTP door: REST, SSE and the board, onto the same runs and event log."""
