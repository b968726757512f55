"""Open questions made by rule: a note's own questions, reasons, ways, lists, formulas and gists."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from organism.text import standalone
from organism.text.note import Node
from organism.text.standalone import Footing

from .candidates import FAIR, GOOD, PASSABLE, STRONG, Recall, from_a_bare_word, label, place, placed
from .entries import pair
from .excerpt import Excerpt
from .facts import footing
from .idle import askable, is_idle, is_remark, lessons_of
from .marks import length, masked, unstressed, written
from .vocabulary import Vocabulary

_BECAUSE = re.compile(
    r"(?<!not)(?<! is)(?<!only)(?<!that)(?<!that,)"
    r"(?:,? (?:because(?! of)|b/c|porque|parce que|weil)|, since) "
)
_UNFINISHED = re.compile(r"^(?:If|When|Unless) [^,]*$| (?:and|but|or|so)$")
_TO_DO_IT = re.compile(r"(?:In order t|T)o (?!be |do )(?P<aim>[^,:]+)[,:] (?P<way>.+)")
_NO_WAY = re.compile(r"(?:it|they|there|the|an?|this|that)\b|.*:$")
_ON_CONDITION = re.compile(
    r"(?P<case>(?:If|When|Whenever|Once|Unless) [^,:]+), (?:then )?(?P<so>.+)"
)
_BY_MEANS_OF = re.compile(
    r"(?P<way>(?:You can )?\w+(?: \w+){0,2} `[` +]*(?: \w+)?) to (?!the |an? |`)(?P<aim>[^,:]+)"
)
_POINTS_BACK = re.compile(
    r"\b(?:this|these|those|it|them|so|here|above|our|we|the code|by using)\b|^\w+ the \w+\W*$"
)
"""So does a bare "the": "to fix the error" means the one that the example has just met."""
_ARROW = re.compile(r" (?:→|⇒|-{1,2}>|=>) ")
_COUNTED = re.compile(r"(?i)\b(?:two|three|four|five|six|seven|[2-7]) (?:[\w-]+ ){0,2}\w+s\b")
"""A writer who counts a list means it as a set to be known."""
_MOST_POINTS, _LONGEST_ANSWER = 8, 90


def recalls(excerpt: Excerpt, vocabulary: Vocabulary, *, opens: bool) -> Iterator[Recall]:
    """A heading speaks only for the excerpt that `opens` its section."""
    nodes = askable(excerpt)
    for node in nodes:
        yield from _in_a_sentence(excerpt, node, vocabulary)
        yield from _developed(excerpt, node, vocabulary)
        yield from _led(excerpt, node, [each for each in nodes if each.parent is node], vocabulary)
    if opens and not excerpt.passage.parents:
        yield from _section(excerpt, [node for node in nodes if not node.parent])


def _in_a_sentence(excerpt: Excerpt, node: Node, vocabulary: Vocabulary) -> Iterator[Recall]:
    where = placed(excerpt, node, vocabulary)
    for sentence in lessons_of(node) if node.kind in ("statement", "item") else ():
        text = unstressed(sentence.markdown)[0]
        prose = masked(text)
        if is_idle(text) or standalone.is_lead_in(sentence) or length(text) > 50:
            continue
        if (stands := footing(sentence, node, vocabulary)) is Footing.LOST:
            continue
        way = _TO_DO_IT.fullmatch(prose) or _BY_MEANS_OF.fullmatch(prose)
        if way and length(way["aim"]) >= 3 and not _POINTS_BACK.search(way["aim"]):
            aim, how = (text[slice(*way.span(name))] for name in ("aim", "way"))
            if aim.count("(") == aim.count(")") and not _NO_WAY.match(how):
                asked = f"{where}How do you {label(aim)}?"
                yield Recall(asked, how, sentence.text, excerpt.passage, STRONG - 0.2)
        if stands is not Footing.FREE:
            continue
        if because := _BECAUSE.search(prose):
            claim, reason = text[: because.start()], text[because.end() :]
            free = node.kind == "statement" and not (node.parent or node.quoted)
            # "The cycle arises" is no claim without the sentence before it.
            before = node.sentences[: node.sentences.index(sentence)][-1:]
            thin = len(vocabulary.key(claim)) < 3
            if thin and before and footing(before[0], node, vocabulary) is Footing.FREE:
                claim = f"{unstressed(before[0].markdown)[0]} {claim}"
            says_enough = len(vocabulary.key(claim)) >= (3 if free else 2) and length(reason) >= 3
            whole = not (_UNFINISHED.search(claim) or _BECAUSE.search(prose, because.end()))
            if says_enough and whole and claim.count("(") == claim.count(")"):
                asked = f"{'' if free else where}{claim}. Why?"
                yield Recall(asked, reason, sentence.text, excerpt.passage, STRONG - 0.3)
        elif (rule := _ON_CONDITION.fullmatch(prose)) and "," not in rule["so"][:20]:
            case, result = (text[slice(*rule.span(name))] for name in ("case", "so"))
            if min(length(case), length(result)) >= 4 and case.count("(") == case.count(")"):
                asked = f"{where}“{case}, …” What follows?"
                yield Recall(asked, result, sentence.text, excerpt.passage, GOOD)
        elif (arrow := _ARROW.search(prose)) and "(" not in prose[: arrow.start()]:
            cause, effect = text[: arrow.start()], text[arrow.end() :]
            if min(length(cause), length(effect)) >= 2:
                asked = f"{where}“{cause} → …” What follows?"
                yield Recall(asked, effect, sentence.text, excerpt.passage, GOOD + 0.5)


def _developed(excerpt: Excerpt, node: Node, vocabulary: Vocabulary) -> Iterator[Recall]:
    """A paragraph that opens on a claim and then makes it good."""
    claim, *rest = lessons_of(node)
    rest = list(takewhile(lambda s: footing(s, node, vocabulary) is not Footing.LOST, rest[:3]))
    rest = list(takewhile(standalone.is_finished, rest))
    support = " ".join(sentence.text for sentence in rest)
    if not 5 <= length(claim.markdown) <= 30 or length(support) < 15 or pair(node):
        return
    # What follows must take the claim up, and not just stand beside it.
    shared = set(vocabulary.key(claim.text)) & set(vocabulary.key(support))
    parallel = claim.text.split()[:2] == support.split()[:2]
    free = footing(claim, node, vocabulary) is Footing.FREE
    if free and len(shared) > 1 and not parallel and not is_idle(f"{claim.text} {support}"):
        said = unstressed(claim.markdown)[0]
        opening = placed(excerpt, node, vocabulary) if node.depth else ""
        yield Recall(
            f"{opening}“{said}” How do your notes explain or develop this?",
            " ".join(sentence.markdown for sentence in rest),
            f"{claim.text} {support}",
            excerpt.passage,
            FAIR - 0.3 * node.depth,
        )


def _led(
    excerpt: Excerpt, lead: Node, under: Sequence[Node], vocabulary: Vocabulary
) -> Iterator[Recall]:
    """What stands under a question, a label or a lead-in."""
    text = unstressed(lead.sentences[-1].markdown)[0]
    if not under or not 0 < length(text) <= 30 or len(lessons_of(lead)) < len(lead.sentences):
        return
    if is_remark(label(text)) or is_idle(label(text)) or excerpt.under(lead) != _all(excerpt, lead):
        return
    asks = text.endswith(("?", "？"))
    if not asks and footing(lead.sentences[-1], lead, vocabulary) is not Footing.FREE:
        return
    where = placed(excerpt, lead, vocabulary)
    introduces = text.endswith((":", "：")) or (length(text) <= 6 and not pair(lead))
    if bare := from_a_bare_word(text, excerpt.trail(lead)[-1]):
        yield from _points(excerpt, bare, under, GOOD)
    elif asks:
        yield from _points(excerpt, where + text, under, STRONG)
    elif introduces and under[0].kind == "maths":
        yield from _formula(excerpt, f"{where}“{label(text)}”", under[0])
    elif introduces and len(under) > 1:
        asked = f"{where}“{label(text)}”: {_which(under, excerpt.under(lead))}"
        counted = _COUNTED.search(masked(text)) and not is_idle(text)
        yield from _points(excerpt, asked, under, STRONG if counted else GOOD + 0.5, every=True)
    elif under[0].kind == "item":
        asked = f"{where}“{label(text)}”: what do your notes add to this?"
        yield from _points(excerpt, asked, under, PASSABLE + 0.3)


def _all(excerpt: Excerpt, lead: Node) -> list[Node]:
    return [node for node in excerpt.tree if node.parent is lead]


def _section(excerpt: Excerpt, nodes: Sequence[Node]) -> Iterator[Recall]:
    """A heading that asks something is a question ready made. Any other is a last resort."""
    passage = excerpt.passage
    *above, heading = map(written, [passage.title, *passage.headings[-2:]])
    where = place([name for name in above if name != heading])
    if not nodes or nodes[0] is not excerpt.nodes[0]:
        return
    if nodes[0].kind == "maths":
        yield from _formula(excerpt, f"{where}“{label(heading)}”", nodes[0])
    elif above and (bare := from_a_bare_word(heading, above[-1])):
        yield from _points(excerpt, bare, nodes, FAIR)
    elif heading.endswith(("?", "？")):
        yield from _points(excerpt, where + heading, nodes, GOOD + 0.5)
    elif len(nodes) > 2 and all(n.kind == "item" and length(n.markdown) <= 15 for n in nodes):
        asked = f"{where}“{label(heading)}”: {_which(nodes, excerpt.under(None))}"
        # Some with bullets of their own and some without are notes on a subject, and no set.
        alike = len({bool(node.children) for node in nodes}) == 1
        yield from _points(excerpt, asked, nodes, FAIR + 0.2 if alike else PASSABLE, every=True)
    elif 2 * sum(is_idle(node.sentences[0].markdown) for node in nodes) < len(nodes):
        asked = f"{where}What do your notes say under “{label(heading)}”?"
        if not where:
            asked = f"What do your notes say about “{label(heading)}”?"
        yield from _points(excerpt, asked, nodes, PASSABLE)


def _which(points: Sequence[Node], listed: Sequence[Node]) -> str:
    count = f"{len(points)} " if len(points) == len(listed) else ""
    return f"which {count}points do your notes list?"


def _formula(excerpt: Excerpt, lead: str, formula: Node) -> Iterator[Recall]:
    asked = f"{lead}: what is the formula?"
    if len(formula.text) <= 200:
        yield Recall(asked, formula.markdown, " ".join(formula.text.split()), excerpt.passage, GOOD)


def _points(
    excerpt: Excerpt, asked: str, nodes: Sequence[Node], worth: float, *, every: bool = False
) -> Iterator[Recall]:
    """The answer is a list, so that a learner who names part of it is not called wrong.

    A question that asks for `every` point is made only if all are short enough to give.
    """
    lines: list[str] = []
    evidence: list[str] = []
    for node in nodes:
        said = lessons_of(node)[: 1 if every or nodes[2:] else 3]
        under = [each for each in askable(excerpt) if each.parent is node and not every]
        said = list(takewhile(lambda each: not is_idle(each.markdown), said))
        if said and standalone.is_lead_in(said[-1]) and not (under or every):
            said.pop()  # It leads to a listing or a picture.
        point = [" ".join(each.markdown for each in said)]
        point += [lessons_of(each)[0].markdown for each in under]
        if every and said and point[0].endswith(":"):
            formulas = (each for each in node.children if each.kind == "maths")
            point[0] = " ".join([point[0], *(" ".join(each.markdown.split()) for each in formulas)])
        full = length(" ".join([*lines, *point])) > _LONGEST_ANSWER or len(evidence) == _MOST_POINTS
        if every and (full or not said):
            return
        if full:
            break
        if said:
            lines.append("- " + "\n  - ".join(point))
            evidence.append(" ".join(each.text for each in said))
    if length(" ".join(lines)) >= (2 if every else 5):
        worth -= 0.5 * nodes[0].quoted + 1.0 * (len(lines) > 6)
        if nodes[0].quoted and "a quotation" not in asked:
            asked = f"(Quoted) {asked}"
        yield Recall(asked, "\n".join(lines), "\n".join(evidence), excerpt.passage, worth)
