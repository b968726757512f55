"""The sentences of a document that state something, without its front matter and references."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from organism.packs.writing.grounding.evidence import content, is_undone
from organism.packs.writing.grounding.figures import figures
from organism.packs.writing.text.citations import OWN
from organism.packs.writing.text.parsed import Place, Unit, parse
from organism.text import note
from organism.text.markdown import plain
from organism.text.sentences import Sentence, sentences

_RUNNING = ("paragraph", "item", "table row", "formula")
_CITABLE = ("deck", "callout title", "caption", "footnote")
"""With a mark, one of these says that its source bears it out."""
_HASHTAGS = re.compile(r"(?:(?:^|\s)#[^\W\d][\w/-]*+)++\s*$")
_CODE = re.compile(r"(?<![\\`])(`++).{1,2000}?(?<!`)\1(?!`)")
_ADDRESS = re.compile(r"https?://[^\s<>\"”]+")
_EXACT = re.compile(r"\d|[“\"«„「]|(?<!\w)[‘']")
_QUESTION = re.compile(r"[?？؟][\"”’)»]?$")
_SIGNPOST = re.compile(
    r"(?:(?:but|so|and|now|first|next|then|finally),? )?(?:let['’]s|let us|here(?:['’]s| is| are)"
    r"|(?:in )?this (?:article|post|page|guide|section)|(?:we|i)(?:['’]ll| will| turn| look)"
    r"|imagine|picture|suppose|consider|think of|read on|that brings|which brings)\b",
    re.IGNORECASE,
)
_FEWEST_TERMS = 3
_ADVICE = re.compile(
    r"(?:(?:So|Now|First|Next|Then|Finally),? )?(?i:pass|try|check|read|keep|start|pick|choose"
    r"|prefer|write|watch|test|compare|follow|measure|ask|look at|start with)"
    r" (?:the|an?|your|each|one|it|this|that)(?: [a-z'’-]+){0,4}[.!]"
)
# With one of these it says what suits what, or why, and that can be false.
_REASONED = re.compile(
    r"\b(?:for|to|with|in|on|at|by|over|if|when|since|because|as|so|and|or|than|before|after"
    r"|is|are|never|not|only|always)\b"
)


@dataclass(frozen=True)
class Claim:
    text: str
    prose: str
    """The text without its code and addresses, in which no figure or quotation is looked for."""
    line: int = 1
    links: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Its citations. A person's explanatory footnotes are not among them."""
    borrowed: tuple[str, ...] = ()
    """If it has none: those of the next marked sentence in its paragraph."""
    states: bool = True
    """False for a heading, a question or a transition."""
    task: bool = False
    """It is shown as something to do, by an empty box."""
    formula: bool = False
    """It is displayed maths, on which no mark can stand."""
    place: Place = "paragraph"
    code: str = ""
    """Its code spans, less the addresses in them."""
    header: str = ""
    """For a table row, the table's first."""
    language: str = "en"
    """That of the whole text."""

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION.search(self.prose))

    @property
    def is_exact(self) -> bool:
        """Whether it may hold a figure, a quotation or a link."""
        return bool(self.links or _EXACT.search(self.text) or figures(self.text))

    @property
    def advises(self) -> bool:
        """A short instruction with no name, figure, code or reason in it, which needs no source."""
        after_its_verb = re.sub(r"(?i)\b(?:look at|start with)\b", "", self.prose)
        return bool(_ADVICE.fullmatch(self.prose)) and not _REASONED.search(after_its_verb)


def claims(text: str, signature: str | None = None) -> list[Claim]:
    article = parse(text, signature)
    explanatory = article.footnotes.keys() - article.cited.keys() - {OWN}
    found: list[Claim] = []
    following: tuple[str, ...] = ()
    block = None
    for unit in reversed(article.units):
        following, block = following if unit.block == block else (), unit.block
        labels = tuple(label for label in unit.labels if label not in explanatory)
        claim = claim_of(replace(unit, labels=labels), article.language)
        if claim.text:
            found.append(replace(claim, borrowed=() if labels else following))
        following = labels or following
    return found[::-1]


def claim_of(unit: Unit, code: str) -> Claim:
    """`code` is the article's language."""
    text, words = (_HASHTAGS.sub("", each) for each in (unit.text, _prose(unit)))
    return Claim(
        text,
        words,
        unit.lines[0],
        unit.links,
        unit.labels,
        states=(unit.place in _RUNNING or (unit.place in _CITABLE and bool(unit.labels)))
        and _states(words, code, cited=bool(unit.labels)),
        task=unit.task,
        formula=unit.place == "formula",
        place=unit.place,
        code=_code(unit.markdown),
        header=unit.header,
        language=code,
    )


def is_own(claim: Claim) -> bool:
    return {label.casefold() for label in claim.labels or claim.borrowed} == {OWN}


def single(text: str) -> Claim:
    """Text that was handed over as one claim, however many sentences it has."""
    parts: Sequence[Claim] = [_claim(sentence) for sentence in sentences(text)]
    if not parts:
        return Claim(text.strip(), text.strip())
    return Claim(
        " ".join(part.text for part in parts),
        " ".join(part.prose for part in parts),
        links=tuple(link for part in parts for link in part.links),
        code=" ".join(_code(sentence.markdown) for sentence in sentences(text)).strip(),
        task=parts[0].line in _task_lines(text),
    )


def _task_lines(text: str) -> set[int]:
    nodes = filter(is_undone, note.parse(text).nodes) if "[ ]" in text else ()
    return {line for node in nodes for line in range(node.lines[0], node.lines[1] + 1)}


def _claim(sentence: Sentence) -> Claim:
    return Claim(sentence.text, _prose(sentence), sentence.lines[0], sentence.links)


def _prose(said: Sentence | Unit) -> str:
    words = plain(_CODE.sub("…", said.markdown)) if "`" in said.markdown else said.text
    return _ADDRESS.sub("…", words)


def _code(markdown: str) -> str:
    spans = (span[0].strip("`") for span in _CODE.finditer(markdown))
    return _ADDRESS.sub("…", "; ".join(spans))


def _states(words: str, code: str, *, cited: bool) -> bool:
    if _QUESTION.search(words):
        return False
    if cited or re.search(r"\d|[“\"«]", words):
        return True
    if words.endswith((":", "：")) or _SIGNPOST.match(words):
        return False
    return len(content(words, code)) >= _FEWEST_TERMS
