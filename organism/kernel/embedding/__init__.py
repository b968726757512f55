"""The embedder, a kernel service: text to vectors, locally or through Gemini."""
