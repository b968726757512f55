"""Read the image files that an article shows."""

from pathlib import Path


def local_pictures(text: str, article: Path) -> dict[str, bytes]:
    """By the address that the article gives each. One that cannot travel is left out."""
    return {}
