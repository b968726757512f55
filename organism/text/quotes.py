"""Whether words stand in a source, judged on what it says."""

import re
import unicodedata
from functools import lru_cache

from organism.text import note
from organism.text.markdown import plain

_ALIKE = str.maketrans("“”„«»‘’‚–—‑−⁄", '"""""\'\'\'----/', "\u200b\u00ad")
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]++(?![⁄/][₀-₉])")
_LOWERED = re.compile(r"(?<=\d)(?=[₀-₉])")
_MIXED = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,3}[⁄/][₀-₉])")


def ordinary(text: str) -> str:
    """In ordinary characters, with each figure's value kept: 10⁸ is 10^8, and 1½ is 1 1⁄2."""
    if text.isascii():
        return text
    text = _RAISED.sub(r"^\g<0>", _LOWERED.sub("_", _MIXED.sub(" ", text)))
    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """Plain text without the differences that typing makes: case, spacing, quotes and dashes."""
    return " ".join(ordinary(text).translate(_ALIKE).casefold().split())


def stands_in(words: str, source: str) -> bool:
    """Whether the plain text `words` is a run of the Markdown `source`. Struck text is not."""
    wanted = fold(words)
    return any(wanted in reading for reading in _folded(source))


@lru_cache(maxsize=256)
def _folded(source: str) -> tuple[str, str]:
    """As its tree reads, where a row names its columns, and as it is laid out."""
    read = note.parse(source)
    return fold(" ".join(node.text for node in read.nodes)), fold(plain(read.markdown))
