"""The key terms of a sentence, each with how surely the sentence is about it.

The cues for a definition are English, with the commonest of a few other languages. In any other,
emphasis, headings, names and recurring words find the terms.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from organism.text.analysis import is_spaced

from .marks import CODE, masked, unstressed
from .vocabulary import Vocabulary

_ARTICLE = r"(?:(?:an?|the|el|la|los|las|una?|les?|une|der|die|das|eine?|o|os|as|uma?|il) |l['’])"
_CALLED = (
    r"(?:(?<!n['’]t )(?<!not )"
    r"\b(?:called|known as|termed|referred to as|said to be|we call (?:this|these|it|them)"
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
_GLOSSED = re.compile(rf"\b(?:at|of|by|as|in) (?:the )?({_WORD}), (?:the|an?) \w+ \w+")
_INTRODUCES = re.compile(rf"(?i){_CALLED}{_ARTICLE}?$")
_EXPLAINS = re.compile(rf"{_IS}| (?:is|are)\b|,? which (?:is|are|means)\b|, (?:an?|the) |: ")
_TAKES_AN_OBJECT = re.compile(r" (?:an?|the|your|all) | `|:| —")
_OPENING = re.compile(rf"(?i)(?:[^,]{{1,30}}, )?{_ARTICLE}?")
# An adverb or a pronoun is stressed, and never defined.
_ADVERB = re.compile(
    r"(?i)(?:any(?:way|how|where|more)|instead|already|always|never|once|twice|\w{4,}ly"
    r"|(?:every|any|some|no)(?:thing|one|body))\b"
)
_FILE = re.compile(r".+[/\\].*|.*\.[a-z]{1,5}|\.\w+|[\d\W]*\d[\d\W]*|\w|[\"'].*")
_FIGURE = re.compile(
    r"(?:(?<=\s)|(?<=[(~$£€])|^)(?:(1\d{3}|20\d\d)(?=[\s,.)]|$)(?![.,]\d)"
    r"|\d+(?:[.,/^]\d+)*(?:[-–]\d+(?:\.\d+)?)?(?= ?[%°]| ?[^\W\d_]+))"
)
_SLUG = re.compile(r"[a-z\d]+(?:[-_][a-z\d]+)+")
_REFERS = re.compile(r"(?i)\b(?:see|as in|, as) $")
_CITED = re.compile(r"[“《「]([^”》」]{2,10})[”》」]")


@dataclass(frozen=True)
class KeyTerm:
    text: str
    """As Markdown."""
    start: int
    kind: str
    """Terms of one kind can stand in for each other."""
    weight: float


def shape(code: str) -> str:
    """Code of one shape opens with the same sign, or case, and is one word or several."""
    code = code.strip("` ")
    opening = "A" if code[:1].isupper() else "a" if code[:1].isalnum() else code[:1]
    return f"code {opening}{' ' * (' ' in code)}"


def key_terms(
    markdown: str, known: Sequence[str], vocabulary: Vocabulary, links: Sequence[str] = ()
) -> list[KeyTerm]:
    """`known` are the note's headings and the terms that it defines elsewhere."""
    text, stressed = unstressed(markdown)
    prose = masked(text)
    found = [*_code(text, vocabulary), *_figures(prose, vocabulary)]
    linked = [(at, at + len(link), 5.0) for link in links if (at := prose.find(link)) >= 0]
    linked = [each for each in linked if not _is_a_pointer(prose, *each[:2])]
    for start, end, weight in [*linked, *_phrases(prose, stressed, known, vocabulary)]:
        phrase = prose[start:end]
        if not vocabulary.is_term(phrase) or _ADVERB.fullmatch(phrase):
            continue
        if weight >= 8 or not _TAKES_AN_OBJECT.match(prose, end):
            weight -= 3 * (3 < weight < 7 and vocabulary.is_common(phrase))
            kind = _kind(phrase, vocabulary) if weight > 2.5 or phrase.islower() else "name"
            found.append(KeyTerm(phrase, start, kind, weight))
    return sorted(found, key=lambda term: (-term.weight, -len(term.text)))


def _is_a_pointer(prose: str, start: int, end: int) -> bool:
    """A link that names a file, or says where to read more, is no idea of the sentence."""
    return bool(_SLUG.fullmatch(prose, start, end) or _REFERS.search(prose, 0, start))


def _figures(prose: str, vocabulary: Vocabulary) -> Iterator[KeyTerm]:
    """A year, or a number with its unit. After a capital it is a label, as in "Step 2"."""
    for found in _FIGURE.finditer(prose):
        unit = re.match(r" ?(\w*)", prose[found.end() :])
        counts = unit and unit[1] not in vocabulary.stopwords and found[0] not in ("0", "1")
        counts = counts and not found[1]
        labels = re.search(
            r"\b(?!In |At |The )[A-Z]\w* $|[=<>+*/^] ?$|like $", prose[: found.start()]
        )
        ordinal = unit and unit[0] in ("st", "nd", "rd", "th")
        dates = found[1] and re.search(
            r"(?i)\b(?:in|since|by|until|from) $", prose[: found.start()]
        )
        if (dates or counts) and not labels and not ordinal:
            yield KeyTerm(found[0], found.start(), "figure", 5.2)


def is_plural(phrase: str) -> bool:
    return bool(re.search(r"[^sui]s$", phrase.partition(" of ")[0]))


def _kind(phrase: str, vocabulary: Vocabulary) -> str:
    if vocabulary.is_name(phrase):
        return "name"
    if is_plural(phrase):
        return "plural"
    return "quality" if re.search(r"(?:[^e]ed|ble|ous|ly|ic|ive)$", phrase) else "thing"


def _phrases(
    prose: str,
    stressed: Sequence[tuple[int, int, bool]],
    known: Sequence[str],
    vocabulary: Vocabulary,
) -> Iterator[tuple[int, int, float]]:
    def opens(start: int) -> bool:
        return bool(_OPENING.fullmatch(prose, 0, start))

    for start, end, bold in stressed:
        end = start + len(prose[start:end].rstrip(".,;:"))
        if _INTRODUCES.search(prose, 0, start):
            yield start, end, 9
        elif _EXPLAINS.match(prose, end) and not prose.startswith(": ", end):
            yield start, end, 9 if opens(start) else 7 if re.match(_IS, prose[end:]) else 6.5
        elif bold and (
            opens(start) or " " in prose[start:end] or vocabulary.uses(prose[start:end]) > 1
        ):
            yield start, end, 7.5 if opens(start) else 6.5
        elif vocabulary.uses(prose[start:end]) > 2:
            # One stressed word within a sentence is as often a verb, said with emphasis.
            noun = " " in prose[start:end] or vocabulary.takes_an_article(prose[start:end])
            if opens(start) or noun or vocabulary.language != "en":
                yield start, end, 7 if opens(start) else 4.5
        elif not prose.isascii() or " " in prose[start:end]:
            yield start, end, 4
    for pattern, weight in ((_NAMED, 8), (_DEFINED, 6), (_GLOSSED, 5), (_GENERIC, 5)):
        for found in pattern.finditer(prose):
            plain = not set(found[1].lower().split()) & vocabulary.stopwords
            if pattern is _NAMED:
                if not _ADVERB.match(found[1]) and not found[1].startswith("using "):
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


def _code(text: str, vocabulary: Vocabulary) -> Iterator[KeyTerm]:
    for found in CODE.finditer(text):
        code = found[2].strip()
        if len(code) > 40 or len(code.split()) > 3 or _FILE.fullmatch(code):
            continue
        # With a value, an argument or words in brackets it is one sample of a form among many.
        if vocabulary.is_a_prop(code) or re.search(r"[=;{}\"]\s*\w|[(\[].*\w.*[)\]]|, ", code):
            continue
        subject = _OPENING.fullmatch(masked(text), 0, found.start())
        means = re.search(
            r"(?i)\b(?:use|using|with|by)(?: the| an?)?(?: \w+)? $", text[: found.start()]
        )
        named = vocabulary.role(code) or _INTRODUCES.search(text, 0, found.start())
        weight = 3 + 1.5 * bool(named) + (2.5 if subject else 2 if means else 0)
        yield KeyTerm(found[0], found.start(), shape(code), weight)
