"""Turn text into words, and words into the terms that searching and matching compare."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from organism.text.stopwords import STOPWORDS

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002ffff"
_KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
_HANGUL = "\uac00-\ud7a3"
_THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
_SCRIPTS = {
    "zh": _HAN,
    "ja": _KANA,
    "ko": _HANGUL,
    "th": _THAI,
    "ru": "\u0400-\u04ff",
    "el": "\u0370-\u03ff",
    "ar": "\u0600-\u06ff",
    "hi": "\u0900-\u097f",
}
_LATIN = [code for code in STOPWORDS if code not in _SCRIPTS]
_UNKNOWN = "und"
_SAMPLE = 4000
_LONGEST_WORD = 64

# C++ and C# are names; without their signs they would both be the letter C.
_SIGNED = r"c\+\+|[cf]#(?![a-z0-9])"
_ASCII_WORD = re.compile(rf"{_SIGNED}|[a-z0-9]+(?:'[a-z]+)*")
# Soft hyphens and joiners sit inside words; the dot is what casefolding leaves of Turkish İ.
_SPELLING = {0x2019: "'", 0xAD: None, 0x200C: None, 0x200D: None, 0x2060: None, 0x307: None}


def words(text: str) -> list[str]:
    """The text's words in order, casefolded. A run of CJK or Thai counts as one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_SPELLING)
    return _unicode_word().findall(folded)


def language(text: str) -> str:
    """The ISO 639-1 code of the text's likeliest language; `en` when nothing tells.

    Text that is plainly in none of the known languages gives `und`.
    """
    sample = text[:_SAMPLE]
    found = words(sample)
    if not sample.isascii() and (by_script := _script_language("".join(found))):
        return by_script
    seen = Counter(part for word in found for part in word.split("'"))
    # Code and formulas are full of lone letters, and one repeated word proves little.
    votes = {
        code: sum(min(seen[word], 3) for word in STOPWORDS[code] & seen.keys() if len(word) > 1)
        for code in _LATIN
    }
    best = max(votes, key=votes.__getitem__)
    return _UNKNOWN if best == "en" and _foreign(found) else best


def query_language(text: str, expected: Sequence[str]) -> str:
    """The language of a few words: the first of `expected`, unless the words say otherwise."""
    found = words(text[:_SAMPLE])
    if not text.isascii() and (by_script := _script_language("".join(found))):
        return by_script
    seen = {part for word in found for part in word.split("'")}
    votes = {code: len(STOPWORDS.get(code, frozenset()) & seen) for code in [*expected, *_LATIN]}
    # "De novo" or "et al." is no reason to leave the notes' languages.
    best = max(votes, key=lambda code: votes[code] - (0 if code in expected else 2))
    return _UNKNOWN if best == "en" and not votes[best] and _foreign(found, 0.7) else best


def terms(text: str, language: str | None = None) -> list[str]:
    """The text's stems in order, without stopwords; character pairs for CJK and Thai.

    Name the language when comparing texts: a few words are too few to tell it from.
    """
    code = language or _detect(text)
    return [term for word in words(text) for term in _word_terms(word, code)]


def ideographs(text: str) -> list[str]:
    """The distinct Chinese characters in the text, each of which can be a word by itself."""
    return [] if text.isascii() else list(dict.fromkeys(re.findall(f"[{_HAN}]", text)))


def is_spaced(word: str) -> bool:
    """Whether this is one word, and not a run of a script that is matched by character pairs."""
    return word.isascii() or not _unspaced().match(word)


_detect = language


def _foreign(found: Sequence[str], share: float = 0.2) -> bool:
    """Whether too many words have letters that English lacks, and too few are its commonest."""
    accented = sum(not word.isascii() for word in found)
    common = sum(word in STOPWORDS["en"] for word in found if len(word) > 2)
    return accented > max(share * len(found), 4 * common, 1)


def _script_language(letters: str) -> str | None:
    counts = {code: len(re.findall(f"[{span}]", letters)) for code, span in _SCRIPTS.items()}
    if counts["ja"] * 10 > counts["zh"]:
        counts["ja"] += counts.pop("zh")
    best = max(counts, key=counts.__getitem__)
    # Notes in any script quote Latin names and code, so a quarter of the letters is enough.
    return best if counts[best] * 4 > len(letters) else None


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{_HAN}{_KANA}{_HANGUL}{_THAI}]+")


@cache
def _unicode_word() -> re.Pattern[str]:
    # `\w` leaves out combining marks, which would cut every Hindi word into pieces.
    marks = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")
    letter = f"[^\\W_{_HAN}{_KANA}{_HANGUL}{_THAI}]"
    return re.compile(f"{_SIGNED}|{_unspaced().pattern}|{letter}(?:'?{letter}|[{marks}])*")


@lru_cache(maxsize=100_000)
def _word_terms(word: str, code: str) -> tuple[str, ...]:
    if not is_spaced(word):
        return tuple(word[i : i + 2] for i in range(max(len(word) - 1, 1)))
    if (code in _SCRIPTS or code == _UNKNOWN) and word.isascii():
        code = "en"
    stopwords = STOPWORDS.get(code, frozenset())
    parts = (part for part in word.split("'") if part not in stopwords)
    return tuple(_unaccented(_stem(part[:_LONGEST_WORD], code)) for part in parts)


def _stem(word: str, code: str) -> str:
    import Stemmer

    try:
        # A stemmer holds state, so threads cannot share one. Making one is cheap.
        return str(Stemmer.Stemmer(code, 0).stemWord(word)) or word
    except KeyError:
        return word


def _unaccented(term: str) -> str:
    """People type `cafe` for `café`. Outside the Latin script, marks are letters and stay."""
    if term.isascii():
        return term
    bare = "".join(c for c in unicodedata.normalize("NFD", term) if not unicodedata.combining(c))
    return bare if bare and bare.isascii() else term
