"""The Model Context Protocol door: every verb as a tool, over stdio."""
