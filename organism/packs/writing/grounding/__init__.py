"""Whether a source supports a sentence. The rules that the grounding faculty and Heart share."""
