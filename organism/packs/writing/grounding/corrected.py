"""Doubt a sentence whose source goes on to correct it, unless the text gives the correction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import Evidence, content, tokens
from organism.packs.writing.grounding.exact import Fault
from organism.text import note
from organism.text._corrections import corrections


def with_corrections(judged: Sequence[Judged]) -> list[Judged]:
    """`judged` is the whole text, since any of its sentences may give the correction."""
    said = [each.claim.text for each in judged]
    taken_back = {
        evidence: [*_left_out(evidence, said)]
        for evidence in {each.evidence for each in judged if each.verdict == "supported"}
        if evidence
    }

    def again(each: Judged) -> Judged:
        if each.verdict != "supported" or not each.evidence or not each.support:
            return each
        for lines, correction in taken_back[each.evidence]:
            wanted = frozenset(content(each.claim.text, each.evidence.language))
            if each.evidence.nearest(wanted, 1, each.claim.text)[0].text in lines:
                reason = f"The source goes on to correct this: “{correction}”"
                found = replace(each.support, faults=(Fault(reason),))
                return replace(each, verdict=found.verdict, reasons=(reason,), support=found)
        return each

    return [*map(again, judged)]


def _left_out(evidence: Evidence, said: Sequence[str]) -> Iterator[tuple[list[str], str]]:
    """Each correction that the text lacks, after the lines that it seems to mean."""

    def terms(text: str) -> set[str]:
        return {*content(text, evidence.language)}

    nodes = note.parse(evidence.markdown).nodes
    for node, at in corrections(nodes, nodes[0]) if nodes else ():
        own = [each.text for each in node.sentences]
        blocks = [[s.text for s in n.sentences] for n in nodes[: nodes.index(node)]] + [own[:at]]
        earlier, correction = [line for block in blocks for line in block], " ".join(own[at:])
        if not earlier:
            continue
        shared = {line: len(terms(line) & terms(correction)) for line in earlier}
        most = max(shared.values())
        nearest = next(filter(None, reversed(blocks)))
        lines = [line for line in earlier if shared[line] == most] if most else nearest
        old = " ".join(lines)
        news = [_numbers(correction) - _numbers(old), *(terms(s) - terms(old) for s in own[at:])]
        told = [terms(text) | _numbers(text) for text in said]
        if not any(2 * len(new & each) >= len(new) for new in news if new for each in told):
            yield lines, correction


def _numbers(text: str) -> set[str]:
    return {token for token in tokens(text) if token[0].isdigit()}
