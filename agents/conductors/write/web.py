"""Web pages as passages, ranked against a query."""

import re
from collections.abc import Iterator, Sequence

from organism import Page, Passage
from organism.packs.writing.text.citations import source_id
from organism.text.analysis import language, terms
from organism.text.markdown import blocks

_ADDRESS = re.compile(r"https?://(?:\[[\da-f:]+\])?[^\s<>\"`\[\]“”‘’«»，。、；）]*", re.IGNORECASE)
_PASSAGE_CHARACTERS = 1200


def addresses_in(text: str) -> list[str]:
    """The web addresses that a person typed, without the punctuation around them."""
    found = []
    for address in _ADDRESS.findall(text):
        address = re.sub(r"\\(?=[_*&#~()])", "", address)  # As a Markdown editor saves it.
        unopened = address.count(")") - address.count("(")
        end = len(address)
        while address[end - 1] in ".,;:!?'*" or (address[end - 1] == ")" and unopened > 0):
            unopened -= address[end - 1] == ")"
            end -= 1
        if not address[:end].endswith("://"):
            found.append(address[:end])
    return list(dict.fromkeys(found))


def without_addresses(text: str) -> str:
    return " ".join(_ADDRESS.sub(" ", text).split()).strip(" ,;:()<>")


def passages_of(page: Page) -> list[Passage]:
    lines = page.text.split("\n")
    return [
        Passage(
            id=source_id(page.address, str(first)),
            source=page.address,
            title=page.title,
            heading=headings[-1] if headings else page.title,
            headings=headings,
            lines=(first, last),
            text="\n".join(lines[first - 1 : last]),
            topic="",
            position=0,
            public=True,
        )
        for headings, first, last in _stretches(page.text)
    ]


def _stretches(text: str) -> Iterator[tuple[list[str], int, int]]:
    """Runs of whole blocks under one heading. Lists and code stay with what leads in to them."""
    trail: dict[int, str] = {}
    first = last = size = 0
    for block in blocks(text):
        full = size > _PASSAGE_CHARACTERS * (1 if block.kind == "paragraph" else 4)
        if first and (block.kind == "heading" or full):
            yield list(trail.values()), first, last
            first = size = 0
        if block.kind == "heading":
            trail = {level: name for level, name in trail.items() if level < block.level}
            trail[block.level] = block.text[:150]
        elif block.text:
            first, last, size = first or block.lines[0], block.lines[1], size + len(block.text)
    if first:
        yield list(trail.values()), first, last


def rank(query: str, passages: Sequence[Passage], least: float = 0) -> list[Passage]:
    """Best first, leaving out those with less than the share `least` of the query's terms."""
    from rank_bm25 import BM25Plus

    code = language(" ".join(passage.text[:400] for passage in passages[:10]))
    asked = list(dict.fromkeys(terms(query, code)))
    said = [terms(" ".join([p.title, *p.headings, p.text]), code) for p in passages]
    if not asked or not any(said):
        return [] if least else list(passages)
    # Okapi's weights go negative in a set this small; this variant's do not.
    scores = BM25Plus(said, delta=0).get_scores(asked)
    scored = [
        passage.model_copy(update={"score": float(score)})
        for passage, own, score in zip(passages, said, scores, strict=True)
        if len(set(asked) & set(own)) >= least * len(asked)
    ]
    return sorted(scored, key=lambda passage: -passage.score)
