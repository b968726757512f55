"""What can be looked up in a source: figures, quotations and links."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import inf
from typing import Literal, NamedTuple

from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.evidence import Evidence, Span, address, content, tokens
from organism.packs.writing.grounding.figures import Figure, figures, held
from organism.packs.writing.grounding.units import periods

# A quotation may run on past its sentence, so one end can be missing.
_QUOTATION = re.compile(
    r"[“„]([^“”„]*+)[”“]?|«([^«»]*+)»?|「([^「」]*+)」|^([^“”„\"]++)”"
    r"|(?<![\w\"])\"(?=[\w.\[…])([^\"]*+)\"?"
    r"|(?<![^\s(])[‘'](?=\w)((?:[^‘’']|(?<=\w)[’'](?=\w)){1,600}+)[’'](?!\w)"
)
_OMISSION = re.compile(r"…|\.\.\.|\. \. \.|\[[^\[\]]{0,80}\]")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_CLAUSE = re.compile(r"[;,] | (?:and|but|while|whereas|against|versus) ")

SURE = 0.9
"""Odds of the entailment model's that leave little doubt."""


class Fault(NamedTuple):
    reason: str
    certain: bool = False
    overruled_at: float = inf
    """If only the words suggest it: the odds of entailment from which it is dropped."""
    lack: bool = False
    """The source is silent on it, which is not to say otherwise."""
    by: Literal["rules", "nli", "model"] = "rules"


def link_faults(claim: Claim, evidence: Evidence) -> Iterator[Fault]:
    for link in web_links(claim):
        if address(link) not in evidence.addresses:
            yield Fault(f"The link {link} is not in the source.", certain=True)


def web_links(claim: Claim) -> list[str]:
    """A link within the page or the site makes no claim about the world."""
    return [link for link in claim.links if re.match(r"(?i)(?:[a-z]+:)?//|www\.|mailto:", link)]


def quotation_faults(
    claim: Claim, evidence: Evidence, copied: Span | None, *, translated: bool
) -> Iterator[Fault]:
    for quoted in quotations(claim.prose):
        if not quotes(evidence, quoted):
            # One word in quotes is as often a label, or irony.
            meant = len(tokens(quoted)) > 1 or bool(copied and quotations(copied.text))
            reason = f"The quotation “{quoted}” is not in the source."
            yield Fault(reason, certain=meant and not translated, lack=True)
    for quoted in quotations(claim.code):
        if len(quoted.split()) > 1 and not quotes(evidence, quoted):
            yield Fault(f"The quotation “{quoted}” is not in the source.", lack=True)


def quotes(evidence: Evidence, quoted: str) -> bool:
    return all(evidence.holds(piece) for piece in _OMISSION.split(quoted) if tokens(piece))


def gives(evidence: Evidence, figure: Figure) -> bool:
    """Whether the source has this amount: in the same unit, in none, or converted."""
    if any(figure.converts(other) for other, _ in evidence.figures):
        return True
    return bool(figure.values & evidence.values) and not _in_another_unit(figure, evidence)


def figure_faults(
    claim: Claim, evidence: Evidence, copied: Span | None, code: str
) -> Iterator[Fault]:
    """`copied` is the span that the claim repeats nearly word for word, if there is one."""
    ours = figures(claim.prose, code)
    stated = held(claim.text, code)
    theirs = figures(copied.text, evidence.language) if copied else []
    nearby = held(copied.text, evidence.language) if copied else set()
    unsaid = [each for each in theirs if not each.values & stated]
    years = [each for each in unsaid if _YEAR.fullmatch(each.shown)]
    others = [each for each in unsaid if not _YEAR.fullmatch(each.shown)]
    for figure in ours:
        displaced = years if _YEAR.fullmatch(figure.shown) else others
        instead = f" Its nearest sentence has {displaced[0].shown}." if displaced else ""
        if any(figure.converts(each) for each, _ in evidence.figures if each.units != figure.units):
            continue
        if figure.values & evidence.values:
            if other := _in_another_unit(figure, evidence) or _at_another_rate(
                figure, claim, evidence
            ):
                yield Fault(f"It has {other}.")
            elif copied and displaced and not figure.values & nearby:
                yield Fault(f"The source has {figure.shown} only elsewhere.{instead}")
            elif _changes_unit(figure, theirs):
                yield Fault(f"Only one of the sentence and the source has {figure.shown} per cent.")
        elif any(map(figure.rounds, evidence.values)):
            yield Fault(f"The source has a figure near {figure.shown}, but not that one.")
        elif displaced or figure.shown.casefold() != "one":
            certain = bool(displaced) or not _may_be_reworded(figure, evidence, code)
            yield Fault(
                f"The figure {figure.shown} is not in the source.{instead}",
                certain,
                lack=not displaced,
            )
    for figure in figures(claim.code, code):
        # Code is often the writer's own example, so this is never certain.
        if not gives(evidence, figure):
            yield Fault(f"The figure {figure.written} is not in the source.", lack=True)
    yield from _row_faults(claim, evidence, code)


def swapped_figures(claim: Claim, copied: Span, code: str) -> Iterator[Fault]:
    """A figure that stands between the same words as another does in the span."""

    def places(text: str) -> dict[tuple[str, ...], list[str]]:
        words = ["", "", *tokens(text), "", ""]
        found: dict[tuple[str, ...], list[str]] = {}
        for n, word in enumerate(words):
            if word[:1].isdigit():
                found.setdefault((*words[n - 2 : n], *words[n + 1 : n + 3]), []).append(word)
        return found

    theirs = places(copied.text)
    for place, ours in places(claim.prose).items():
        values = held("; ".join(theirs.get(place, ())), code)
        for word in ours:
            if place in theirs and not held(word, code) & values:
                yield Fault(f"It has {word} where the source has {theirs[place][0]}.")


def quotations(text: str) -> list[str]:
    return [match[match.lastindex or 0].strip() for match in _QUOTATION.finditer(text)]


def _in_another_unit(figure: Figure, evidence: Evidence) -> str | None:
    """How it differs, if the source has this number only in other units of the same thing."""
    same = [each for each, _ in evidence.figures if each.values & figure.values]
    if any(each.units & figure.units for each in same):
        return None
    measures = {unit.measures for unit in figure.units}
    other = next((each for each in same if any(u.measures in measures for u in each.units)), None)
    return f"{figure.written} where the source has {other.written}" if other else None


def _at_another_rate(figure: Figure, claim: Claim, evidence: Evidence) -> str | None:
    lines = [line for each, line in evidence.figures if each.values & figure.values]
    ours, theirs = periods(claim.prose), [periods(line) for line in lines]
    if not ours or not theirs or not all(each and each.isdisjoint(ours) for each in theirs):
        return None
    return f"{figure.written} by the {min(ours)} where the source has it by the {min(theirs[0])}"


def _changes_unit(figure: Figure, theirs: list[Figure]) -> bool:
    same = [each for each in theirs if each.values & figure.values]
    return bool(same) and figure.percent and not any(each.percent for each in theirs)


def _may_be_reworded(figure: Figure, evidence: Evidence, code: str) -> bool:
    """Whether the source could give this figure in a way that no rule reads."""
    small = any(isinstance(v, Decimal) and v == int(v) and 0 <= v <= 20 for v in figure.values)
    if figure.spelled:
        return small and not figure.percent  # A writer may have counted.
    if code != "en" or evidence.language != "en":
        return small or bool(figure.parts & evidence.values)
    # A table may give its scale once, in its header.
    return bool(figure.parts & evidence.values) and any(span.header for span in evidence.spans)


def _row_faults(claim: Claim, evidence: Evidence, code: str) -> Iterator[Fault]:
    """A figure that stands in a table, but not in a row that its clause names."""
    if not (rows := [span for span in evidence.spans if span.header]):
        return
    everywhere = frozenset(content(claim.text, evidence.language))
    for clause in _CLAUSE.split(claim.prose):
        local = frozenset(content(clause, evidence.language))
        for figure in figures(clause, code):
            holders = [s for s in evidence.spans if figure.values & held(s.text, evidence.language)]
            if not holders or not all(span.header for span in holders):
                continue
            others = [r for r in rows if r not in holders and r.header == holders[0].header]
            for wanted in (local, everywhere):
                rival = max(others, key=lambda row: len(row.terms & wanted), default=None)
                best = max(len(row.terms & wanted) for row in holders)
                if rival and len(rival.terms & wanted) > best:
                    yield Fault(
                        f"The table has {figure.shown} in the row “{holders[0].text}”, "
                        f"and the sentence is about “{rival.text}”."
                    )
                    break
                if best:
                    break
