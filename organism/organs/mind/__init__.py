"""Mind: intent and history. Tasks, their stage files, runs and events."""
