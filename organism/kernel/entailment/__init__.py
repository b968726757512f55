"""The local model that says whether a sentence follows from a text."""
