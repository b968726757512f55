"""Turn text into words, and words into the terms that searching and matching compare."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, repeat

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
# Languages that share a script with one of those, and the letters that the one lacks.
_SHARING = {"ru": ("uk", "be", "bg", "sr", "mk", "kk"), "ar": ("fa", "ur"), "hi": ()}
_FOREIGN_LETTERS = {"ru": "[ђ-ӿ]|ъ(?![еёюя])", "ar": "[پچژگکیٹڈڑںھہے]", "hi": "ळ"}
_NOT_LATIN = {*_SCRIPTS, *(code for codes in _SHARING.values() for code in codes)}
_LATIN = [code for code in STOPWORDS if code not in _NOT_LATIN]
# Snowball has no stemmer for these, and Russian's takes off many of their endings.
_BORROWED_STEMMERS = {"uk": "ru", "be": "ru", "bg": "ru"}
_UNKNOWN = "und"
_SAMPLE = 4000
_LONGEST_WORD = 64

# C++ and C# are names; without their signs they would both be the letter C.
_SIGNED = r"c\+\+|[cf]#(?![a-z0-9])"
_ASCII_WORD = re.compile(rf"{_SIGNED}|[a-z0-9]+(?:'[a-z]+)*")
_LATIN_WORD = re.compile(rf"{_SIGNED}|[a-z0-9]+(?:'[a-z0-9]+)*")
_NEITHER_ASCII_NOR_PUNCTUATION = re.compile("[^\0-\x7f\u2010-\u2027]")
# Soft hyphens and joiners sit inside words; the dot is what casefolding leaves of Turkish İ.
_SPELLING = {0x2019: "'", 0xAD: None, 0x200C: None, 0x200D: None, 0x2060: None, 0x307: None}
# Normalised as they are, 10⁸ would be 108 and 2¼ would be 21⁄4.
_AFTER_A_FIGURE = re.compile("(?<=[0-9])(?=[²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞])")
_UNDIVIDED_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ACCENTED = re.compile("[\xdf-\u024f\u1e00-\u1eff]")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]|[A-Z][A-Z][a-z]{2}")
_HUMP = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{3,}")
# plug-in, e-mail, COVID-19, and a formula as notes are read: CO_2, H_2O.
_COMPOUND = re.compile(r"[^\W\d_]++(?:[-‐‑][^\W_]++|[_^]\d[^\W_]*+)++")
_MAY_VARY = re.compile(r"[-_^]|[^\0-\x7f]|[A-Za-z][A-Z]")
# Stemmers leave the s on PDFs and TTLs. Only the capitals tell it from that of DNS.
_ACRONYMS = re.compile(r"\b([A-Z]{2,})s\b")
_ACROSS_THE_ATLANTIC = [
    (re.compile(f"(?<={before}){one}(?=(?:{after})$)"), other)
    for before, british, american, after in [
        ("[a-z]{2}[bdilmnpv]", "our", "or", "|s|ed|ing|ful|al|ite|hood"),
        ("[a-z]{3}[iy]", "s", "z", "e[sdr]?|ers|ing|ations?"),
        ("[a-z]{2}t|fib", "re", "er", "|s"),
    ]
    for one, other in [(british, american), (american, british)]
]
_JOINT = re.compile("[-‐‑_^]")


def words(text: str) -> list[str]:
    """The text's words in order, casefolded. A run of CJK or Thai counts as one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = unicodedata.normalize("NFKC", _AFTER_A_FIGURE.sub(" ", text))
    folded = folded.casefold().translate(_SPELLING)
    # The full pattern gives the same, but compiling it for a curly quote would slow each command.
    pattern = _unicode_word() if _NEITHER_ASCII_NOR_PUNCTUATION.search(folded) else _LATIN_WORD
    return pattern.findall(folded)


def language(text: str) -> str:
    """The ISO 639-1 code of the text's likeliest language; `en` when nothing tells.

    Text that is plainly in none of the known languages gives `und`.
    """
    sample = text[:_SAMPLE]
    found = words(sample)
    if not sample.isascii() and (by_script := _script_language("".join(found))):
        return _within_script(by_script, found)
    seen = Counter(" ".join(found).replace("'", " ").split())
    # Code and formulas are full of lone letters, and one repeated word proves little.
    votes = {
        code: sum(min(seen[word], 3) for word in STOPWORDS[code] & seen.keys() if len(word) > 1)
        for code in _LATIN
    }
    best = max(votes, key=votes.__getitem__)
    if best == "en" and (sample.isascii() or not _foreign(found)):
        return best
    # Czech or Hungarian shares a few short words with a listed language, but only a few.
    if len(found) >= 20 and votes[best] < 0.1 * len(found) and _foreign(found, 0.1):
        return _detected(found) or _UNKNOWN
    if best == "en":
        return _UNKNOWN
    # Terse English has few of its own commonest words, so a lone "per" or "todo" outvotes them.
    telling = [word for word in (STOPWORDS[best] - STOPWORDS["en"]) & seen.keys() if len(word) > 1]
    thin = len(telling) < 2 and not _ACCENTED.search("".join(found))
    return "en" if thin and _detected(found) == "en" else best


def query_language(text: str, expected: Sequence[str]) -> str:
    """The language of a few words: the first of `expected`, unless the words say otherwise."""
    found = words(text[:_SAMPLE])
    if not text.isascii() and (by_script := _script_language("".join(found))):
        kin = (by_script, *_SHARING.get(by_script, ()))
        own = _within_script(by_script, found)
        # A few words of Ukrainian need have no letter that Russian lacks.
        choices = [code for code in expected if code in kin[own != by_script :]]
        return own if own in choices or not choices else choices[0]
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
    return list(chain.from_iterable(map(_word_terms, words(text), repeat(code))))


def search_terms(text: str, language: str) -> list[str]:
    """The text's `terms`, followed by the others that someone may search for it by.

    Those are the parts of a camelCase name, and all of `other_spellings`.
    """
    found = terms(text, language)
    for token in filter(_MAY_VARY.search, text.split()):
        found += _other_terms(token, language)
    return found


def other_spellings(text: str, language: str) -> dict[str, set[str]]:
    """Terms that may stand for some of the text's `words`, in another spelling.

    In `plug-in`, both `plug` and `in` give `plugin`. `PDFs` gives `pdf`, `colour` gives `color`,
    and accents are dropped.
    """
    found: dict[str, set[str]] = {}
    for compound in _COMPOUND.findall(unicodedata.normalize("NFC", text)):
        parts = words(compound)
        if all(map(is_spaced, parts)) and (closed := terms(_JOINT.sub("", compound), language)):
            for part in parts:
                found.setdefault(part, set()).update(closed)
    for acronym in _ACRONYMS.findall(text):
        plural = f"{acronym.lower()}s"
        if singular := {*terms(acronym, language)}.difference(terms(plural, language)):
            found.setdefault(plural, set()).update(singular)
    for word in words(text) if language == "en" else []:
        spelt = [rule.sub(other, word) for rule, other in _ACROSS_THE_ATLANTIC if rule.search(word)]
        if others := {*terms(" ".join(spelt), language)}.difference(_word_terms(word, language)):
            found.setdefault(word, set()).update(others)
    for word in [] if text.isascii() else words(text):
        # A stemmer may cut a word elsewhere once its accents are gone.
        own = _word_terms(word, language)
        if own and (bare := {*_word_terms(_unaccented(word), language)}.difference(own)):
            found.setdefault(word, set()).update(bare)
    return found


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


@lru_cache(maxsize=100_000)
def _other_terms(token: str, code: str) -> tuple[str, ...]:
    token = token[: 4 * _LONGEST_WORD]
    names = [name for name in re.findall("[A-Za-z0-9]+", token) if _CAMEL_CASE.search(name)]
    humps = " ".join(hump for name in names for hump in _HUMP.findall(name))
    spellings = {term for found in other_spellings(token, code).values() for term in found}
    return (*terms(humps, code), *sorted(spellings))


def _within_script(code: str, found: Sequence[str]) -> str:
    """The script's commonest language, unless the words have letters that it lacks."""
    if code not in _SHARING:
        return code
    own = [word for word in found if not word.isascii()]
    foreign = len(re.findall(_FOREIGN_LETTERS[code], " ".join(own)))
    unlike = len(own) >= 20 and sum(word in STOPWORDS[code] for word in own) < 0.03 * len(own)
    if foreign * 25 <= len(own) and not (unlike and code == "hi"):
        return code
    detected = _detected(own)
    return detected if detected in _SHARING[code] else _UNKNOWN


def _detected(found: Sequence[str]) -> str | None:
    """The language by its pairs of letters. It needs more text than stopwords do."""
    import chardet

    return chardet.detect(" ".join(found).encode(errors="replace"))["language"]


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
    if code == "en" and word.isascii() and "'" not in word:  # Most words: the same, sooner.
        return () if word in STOPWORDS[code] else (_stem(word[:_LONGEST_WORD], code),)
    if not is_spaced(word):
        return tuple(word[i : i + 2] for i in range(max(len(word) - 1, 1)))
    if (code in _NOT_LATIN or code == _UNKNOWN) and _unaccented(word).isascii():
        code = "en"
    stopwords = STOPWORDS.get(code, frozenset())
    parts = (part for part in word.split("'") if part not in stopwords)
    # English has accents only in borrowed words, which are typed both ways.
    bare = map(_unaccented, parts) if code == "en" else parts
    return tuple(_unaccented(_stem(part[:_LONGEST_WORD], code)) for part in bare)


def _stem(word: str, code: str) -> str:
    import Stemmer

    try:
        # A stemmer holds state, so threads cannot share one. Making one is cheap.
        return str(Stemmer.Stemmer(_BORROWED_STEMMERS.get(code, code), 0).stemWord(word)) or word
    except KeyError:
        return word


def _unaccented(term: str) -> str:
    """People type `cafe` for `café`. Outside the Latin script, marks are letters and stay."""
    if term.isascii():
        return term
    bare = "".join(c for c in unicodedata.normalize("NFD", term) if not unicodedata.combining(c))
    bare = bare.translate(_UNDIVIDED_LETTERS)
    return bare if bare and bare.isascii() else term
