"""A model may hand over its whole reply as a code block."""

import re

_OPENING = re.compile(r"(`{3,}+|~{3,}+)\s*+(markdown|md|text|txt|json|)", re.IGNORECASE)


def unfenced(text: str) -> str:
    """Without a fence around the whole. A reply that only starts and ends with code keeps it."""
    first, *lines = text.strip().split("\n")
    if not (opening := _OPENING.fullmatch(first.strip())) or not lines:
        return text.strip()
    fences = sum(line.startswith(opening[1]) for line in lines)
    closed = lines[-1].strip() == opening[1]
    is_markdown = opening[2].lower() in ("markdown", "md")
    if is_markdown and fences % 2 == 0:  # It was never closed.
        return "\n".join(lines).strip()
    if closed and (is_markdown or not any(line.startswith(opening[1]) for line in lines[:-1])):
        return "\n".join(lines[:-1]).strip()
    return text.strip()
