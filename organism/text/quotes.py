"""Whether words stand in a source, judged on what a reader sees."""

import unicodedata
from functools import lru_cache

from organism.text.markdown import plain

_ALIKE = str.maketrans("“”„«»‘’‚–—‑−", '"""""\'\'\'----', "\u200b\u00ad")


def fold(text: str) -> str:
    """Plain text without the differences that typing makes: case, spacing, quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_ALIKE).casefold().split())


def stands_in(words: str, source: str) -> bool:
    """Whether the plain text `words` is a run of the Markdown `source`."""
    return fold(words) in _folded(source)


@lru_cache(maxsize=256)
def _folded(source: str) -> str:
    return fold(plain(source))
