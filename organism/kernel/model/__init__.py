"""The language model, as a kernel service that any agent may use."""
