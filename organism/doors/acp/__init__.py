"""The Agent Client Protocol door: a conversation in an editor, over stdio."""
