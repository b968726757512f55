"""The Agent Client Protocol door: the journey in an editor, over stdio."""
