"""Put text in a code block, or take a model's whole reply out of one."""

import re

_OPENING = re.compile(r"(`{3,}+|~{3,}+)\s*+(markdown|md|text|txt|json|)", re.IGNORECASE)


def fenced(text: str, language: str = "") -> str:
    """In a fence that nothing inside can close."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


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
