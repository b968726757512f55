"""A title or an opinion needs no citation, and may still invent no figure, quotation or link."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from organism.packs.writing.grounding import exact
from organism.packs.writing.grounding.claims import Claim, is_own
from organism.packs.writing.grounding.evidence import Evidence, address, tokens
from organism.packs.writing.grounding.figures import Figure, figures
from organism.packs.writing.text.parsed import ParsedArticle
from organism.text.markdown import escape

_NUMBERING = re.compile(
    r"\A\W{0,3}\d{1,2}(?:\.\d{1,2})*[.):] "
    r"|(?i:\A|(?<=[,:(] )|(?<=\()|\bin |\bsee )"
    r"(?i:step|part|chapter|section|figure|fig\.|table|lesson|rule|tip|option|note) #?\d{1,2}\b"
)
_COUNTED = 12
"""Up to here, a number in words with no unit is a way of speaking: "two things stand out"."""


def unsourced(
    claim: Claim, sources: Sequence[Evidence], article: ParsedArticle | None = None
) -> tuple[str, ...]:
    """A reason for each figure, quotation and link that none of the sources has."""
    code = article.language if article else "en"
    counts = _counts(article) if article and not claim.states else set()
    words = " ".join([_NUMBERING.sub("", claim.prose), claim.code])
    found = [
        f"The figure {figure.written} is in no source."
        for figure in figures(words, code)
        if not _only_counts(figure, counts)
        if not any(exact.gives(source, figure) for source in sources)
    ]
    found += [
        f"The quotation “{quoted}” is in no source."
        for quoted in exact.quotations(claim.prose) + exact.quotations(claim.code)
        if len(tokens(quoted)) > 1 and not any(exact.quotes(source, quoted) for source in sources)
    ]
    found += [
        f"The link {link} is in no source."
        for link in exact.web_links(claim)
        if not any(address(link) in source.addresses for source in sources)
    ]
    return tuple(dict.fromkeys(found))


def vouched_for(said: Sequence[Claim]) -> Evidence:
    """What the author has marked as their own. A title may repeat it."""
    return Evidence("\n\n".join(escape(claim.text) for claim in said if is_own(claim)))


def _only_counts(figure: Figure, counts: set[int]) -> bool:
    if figure.units or figure.percent:
        # "One day" and "a second" are seldom measurements.
        return figure.shown.casefold() == "one" and not figure.percent
    small = any(isinstance(v, Decimal) and v <= _COUNTED for v in figure.values)
    return (figure.spelled and small) or not figure.values.isdisjoint(counts)


def _counts(article: ParsedArticle) -> set[int]:
    """Of the article's own parts, for a title like "5 lessons"."""
    headings = [unit.text for unit in article.units if unit.place == "heading"]
    lists: Counter[int] = Counter()
    run, block = 0, None
    for unit in article.units:
        if unit.place != "item":
            run += 1
        elif unit.block != block:
            lists[run] += 1
        block = unit.block
    return {len(headings), sum(bool(_NUMBERING.match(h)) for h in headings), *lists.values()} - {0}
