"""The writing pack: articles, the voice they are written in, their checks and their targets."""
