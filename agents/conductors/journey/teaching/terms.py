"""The key terms of a sentence, each with how surely the sentence is about it.

The cues for a definition are English, with the commonest of a few other languages. In any other,
emphasis, headings, names and recurring words find the terms.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from organism.text.analysis import is_spaced

from .vocabulary import ROLES, Vocabulary

CODE = re.compile(r"(?<!\\)(`+)(.+?)\1")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3})([^*]+)\1")
_ARTICLE = r"(?:(?:an?|the|el|la|los|las|una?|les?|une|der|die|das|eine?|o|os|as|uma?|il) |l['’])"
_CALLED = (
    r"(?:\b(?:called|known as|termed|referred to as|said to be|we call (?:this|these|it|them)"
    r"|the term|se (?:llaman?|denominan?)|(?:llamad|denominad|chamad|chiamat)[oaie]s?"
    r"|conocid[oa]s? como|appelée?s?|nennt man|heißt|называ[ею]тся) |称为|叫做|称作)"
)
_IS = (
    r"(?: (?:is|are) (?:an?|the|like|when|how|what)\b| (?:means|refers? to|describes)\b"
    r"| (?:es|son|est|sont|ist|sind|é|è) "
    r"(?:una?|une|el|la|los|las|les?|eine?|der|die|das|uma?|il)\b"
    r"| — |是|とは)"
)
_ENDS = r"(?=[,.;:)，。]| \(|$| (?:and|or|that|which|because|in|when|if|to|for|y|que|et|und)\b)"
_WORD = r"[^\W\d_][\w'’-]*"
_NAMED = re.compile(rf"{_CALLED}{_ARTICLE}?[“\"«]?({_WORD}(?: {_WORD}){{0,3}}?)[”\"»]?{_ENDS}")
_DEFINED = re.compile(rf"(?i)^{_ARTICLE}?({_WORD}?(?: {_WORD}){{0,2}}?){_IS}")
_GENERIC = re.compile(rf"^An? ({_WORD} {_WORD}|{_WORD}) (?:has|\w+[^s\W]s) (?=an? |the |\w+ )")
_GLOSSED = re.compile(rf"\b(?:at|of|by|as|is|in) (?:the )?({_WORD}), (?:the|an?) \w+ \w+")
_INTRODUCES = re.compile(rf"(?i){_CALLED}{_ARTICLE}?$")
_EXPLAINS = re.compile(rf"{_IS}| (?:is|are)\b|,? which (?:is|are|means)\b|, (?:an?|the) |: ")
_TAKES_AN_OBJECT = re.compile(r" (?:an?|the|your|all) | `|:| —")
_OPENING = re.compile(rf"(?i)(?:[^,]{{1,30}}, )?{_ARTICLE}?")
_CONSTRUCT = re.compile(rf" ({ROLES})s?\b")
_INVOKED = re.compile(
    r"(?:using|once|twice|multiple|\w{5,}ly(?= )|repeatedly|directly|automatically)\b"
)
_FILE = re.compile(r".*[/\\].*|.*\.(?:[a-z]{1,4}|jsonc?|ipynb)|\.\w+|[\d\W]*\d[\d\W]*|\w|[\"'].*")
_YEAR = re.compile(r"(?<![\d.,-])(1\d{3}|20\d\d)(?![\d-]|[.,]\d)")
_CITED = re.compile(r"[“《「]([^”》」]{2,10})[”》」]")


@dataclass(frozen=True)
class Term:
    text: str
    """As Markdown."""
    start: int
    kind: str
    """Terms of one kind can stand in for each other."""
    weight: float


def unstressed(markdown: str) -> tuple[str, list[tuple[int, int]]]:
    """A sentence without its emphasis marks, and where the emphasis was."""
    text, stressed, done = "", [], 0
    for found in _EMPHASIS.finditer(masked(markdown)):
        text += markdown[done : found.start()]
        stressed.append((len(text), len(text) + len(found[2])))
        text += markdown[found.start(2) : found.end(2)]
        done = found.end()
    return text + markdown[done:], stressed


def masked(markdown: str) -> str:
    return CODE.sub(lambda code: "`" * len(code[0]), markdown)


def code_kind(code: str) -> str:
    shapes = {
        "flag": r"-{1,2}\w.*",
        "macro": r"\w+!",
        "variable": r"\$.*|[A-Z_]{4,}",
        "command": r"[a-z][\w-]* [\w-][^;]*",
        "setting": r"\w+(?:\.[\w-]+)+",
        "type": r"[A-Z].*",
        "word": r"[a-z][\w:()-]*",
        "symbol": r"\W+",
    }
    return "code " + next((name for name, s in shapes.items() if re.fullmatch(s, code)), "other")


def is_file_or_value(code: str) -> bool:
    return bool(_FILE.fullmatch(code))


def key_terms(markdown: str, known: Sequence[str], vocabulary: Vocabulary) -> list[Term]:
    """`known` are the note's headings and the terms that it defines elsewhere."""
    text, stressed = unstressed(markdown)
    prose = masked(text)
    found = [*_code(text, vocabulary)]
    for start, end, weight in _phrases(prose, stressed, known, vocabulary):
        phrase = prose[start:end]
        if vocabulary.is_term(phrase) and (weight > 7 or not _TAKES_AN_OBJECT.match(prose, end)):
            weight -= 3 * (3 < weight < 7 and vocabulary.is_common(phrase))
            kind = _kind(phrase, vocabulary) if weight > 2.5 or phrase.islower() else "name"
            found.append(Term(phrase, start, kind, weight))
    found += [Term(year[1], year.start(), "year", 2) for year in _YEAR.finditer(prose)]
    return sorted(found, key=lambda term: (-term.weight, -len(term.text)))


def is_plural(phrase: str) -> bool:
    return bool(re.search(r"[^sui]s$", phrase.partition(" of ")[0]))


def _kind(phrase: str, vocabulary: Vocabulary) -> str:
    if vocabulary.is_name(phrase):
        return "name"
    if is_plural(phrase):
        return "plural"
    return "quality" if re.search(r"(?:[^e]ed|ble|ous|ly|ic|ive)$", phrase) else "thing"


def _phrases(
    prose: str, stressed: Sequence[tuple[int, int]], known: Sequence[str], vocabulary: Vocabulary
) -> Iterator[tuple[int, int, float]]:
    def opens(start: int) -> bool:
        return bool(_OPENING.fullmatch(prose, 0, start))

    for start, end in stressed:
        if _INTRODUCES.search(prose, 0, start):
            yield start, end, 9
        elif _EXPLAINS.match(prose, end) and not prose.startswith(": ", end):
            yield start, end, 9 if opens(start) else 7
        elif vocabulary.uses(prose[start:end]) > 2:
            yield start, end, 7 if opens(start) else 4.5
        elif not prose.isascii() or " " in prose[start:end]:
            yield start, end, 4
    for pattern, weight in ((_NAMED, 8), (_DEFINED, 6), (_GLOSSED, 5), (_GENERIC, 5)):
        for found in pattern.finditer(prose):
            plain = not set(found[1].lower().split()) & vocabulary.stopwords
            if pattern is _NAMED:
                if not _INVOKED.match(found[1]):  # A function is "called" too.
                    yield *found.span(1), weight
            elif plain:
                yield *found.span(1), weight - 1.5 * (vocabulary.uses(found[1]) < 2 and weight > 5)
    folded = prose.lower()
    for term in (term for term in known if term.lower().removesuffix("s") in folded):
        edge = r"(?<![\w-])(%ss?)(?![\w-])" if is_spaced(term) else "(%s)"
        for found in re.finditer(edge % re.escape(term.removesuffix("s")), prose, re.IGNORECASE):
            subject = opens(found.start())
            defined = subject and re.match(_IS, prose[found.end() :])
            yield *found.span(1), 8 if defined else 6 if subject else 3.5
    yield from ((*found.span(1), 3) for found in _CITED.finditer(prose) if not found[1].isascii())
    yield from _distinctive(prose, vocabulary)


def _distinctive(prose: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int, float]]:
    """Names, and long words that the notes come back to: what is left where nothing is marked."""
    run: list[re.Match[str]] = []
    for word in [*re.finditer(r"[^\s.,;:!?()\"“”«»।]+", prose)][1:]:
        if not word[0][0].isupper() or (run and run[-1].end() + 1 != word.start()):
            if run:
                yield run[0].start(), run[-1].end(), 2.5 if run[1:] else 1.5
            run = []
        if word[0][0].isupper():
            run.append(word)
        elif vocabulary.language == "en":  # Its cues for a definition find better terms.
            continue
        elif len(word[0]) > 5 and is_spaced(word[0]) and vocabulary.uses(word[0]) > 2:
            yield *word.span(), 1
    if run:
        yield run[0].start(), run[-1].end(), 2.5 if run[1:] else 1.5


def _code(text: str, vocabulary: Vocabulary) -> Iterator[Term]:
    for found in CODE.finditer(text):
        code = found[2].strip()
        if len(code) > 40 or len(code.split()) > 3 or is_file_or_value(code):
            continue
        if vocabulary.is_coined(code) or re.search(r"[=;{}\"]\s*\w|\(.+\)", code):
            continue
        construct = _CONSTRUCT.match(text, found.end())
        subject = _OPENING.fullmatch(masked(text), 0, found.start())
        means = re.search(
            r"(?i)\b(?:use|using|run|running|with|set) (?:the )?$", text[: found.start()]
        )
        weight = 3 + 2 * bool(construct) + (2.5 if subject else 1.5 if means else 0)
        # Printed output and an example's own names are seldom called anything, or seen elsewhere.
        weight -= 2 * (not construct and vocabulary.spread(code) < 2) + 3 * (
            ", " in code and "<" not in code
        )
        # Words inside brackets are a sample of a form, and any other sample would do as well.
        weight -= 3 * bool(re.fullmatch(r"\W+\w+(?: \w+)+\W+", code))
        yield Term(found[0], found.start(), code_kind(code), weight)
