"""Titles to file names."""

import unicodedata


def slugify(title: str, limit: int = 60) -> str:
    """Lower-case words of any script, joined by hyphens. Latin letters lose their accents."""
    kept: list[str] = []
    for character in unicodedata.normalize("NFKD", title.lower()):
        if unicodedata.category(character).startswith("M"):
            if kept and not kept[-1].isascii():
                kept.append(character)
        elif character not in "'’":
            kept.append(character.lower() if character.isalnum() else " ")
    slug = "-".join(unicodedata.normalize("NFC", "".join(kept)).split())
    if len(slug) > limit:
        slug = slug[: limit + 1].rpartition("-")[0] or slug[:limit]
    return slug or "untitled"
