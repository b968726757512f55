"""The sentences and fragments that are worth asking about, each with the term to leave out."""

import re
from collections.abc import Iterator, Sequence

from organism.text import standalone
from organism.text.note import Node
from organism.text.sentences import Sentence
from organism.text.standalone import Footing

from .candidates import Fact, gives_away, is_the_subject, placed
from .entries import pair
from .excerpt import Excerpt
from .idle import askable, in_passing, is_idle, is_remark, lessons_of
from .marks import CODE, GAP, length, masked, unstressed
from .terms import KeyTerm, key_terms
from .vocabulary import Vocabulary

_ONE_OF_SEVERAL = re.compile(r"(?:like|including| or| and) (?:an? |the )?$")
_FIRST_OF_SEVERAL = re.compile(r",? (?:and|or) | \w+ (?:and|or) other |, \S+(?: \S+)?,")
_POINTS_AT_MORE = re.compile(r"(?i)th(?:is|at|ese|ose)\b")


def footing(sentence: Sentence, node: Node, vocabulary: Vocabulary) -> Footing:
    """Whether it makes sense on a card. A fragment that leans, leans on the parents shown."""
    if vocabulary.tells_a_story(sentence.text):
        return Footing.LOST
    # "Our" beside a piece of code is the program that the note is building.
    worked = bool(standalone.code_in(sentence))
    stands = standalone.footing(sentence, in_example=worked, is_local=vocabulary.is_a_prop)
    carried = node.kind == "item" and node.parent and sentence is node.sentences[0]
    carried = carried and not _POINTS_AT_MORE.match(sentence.text)
    return Footing.FREE if stands is Footing.LEANS and carried else stands


def statements(excerpt: Excerpt, known: Sequence[str], vocabulary: Vocabulary) -> Iterator[Fact]:
    for node in askable(excerpt):
        every = lessons_of(node) if node.kind in ("statement", "item") else ()
        for at, sentence in enumerate(every):
            run = [sentence]
            if at and footing(sentence, node, vocabulary) is Footing.LEANS:
                run.insert(0, every[at - 1])
            if footing(run[0], node, vocabulary) is Footing.FREE:
                yield from _gaps(excerpt, node, run, known, vocabulary)


def _gaps(
    excerpt: Excerpt, node: Node, run: list[Sentence], known: Sequence[str], vocabulary: Vocabulary
) -> Iterator[Fact]:
    *earlier, text = (unstressed(each.markdown)[0] for each in run)
    lead, evidence = "".join(f"{each} " for each in earlier), " ".join(each.text for each in run)
    if not 4 <= length(lead + text) <= 60 or GAP in evidence or is_idle(text):
        return
    entry = pair(node) if run[-1] is node.sentences[0] else None
    fragment = node.kind == "item" or node.parent or not standalone.is_finished(run[-1])
    flaws = (
        1.0 * len(earlier)
        + 1.0 * any(map(standalone.narrates, run))
        + 2.5 * standalone.is_lead_in(run[-1])
        + 1.0 * (length(lead + text) > 40)
        + 1.0 * (len(CODE.findall(text)) > 3)
        + 1.0 * node.quoted
        + 2.0 * bool(entry and is_remark(entry[0]))
    )
    content = set(vocabulary.key(masked(text)))
    for term in key_terms(run[-1].markdown, known, vocabulary, node.links):
        before, after = text[: term.start], text[term.start + len(term.text) :]
        names_entry = entry and term.start < len(entry[0]) and term.weight < 9
        if names_entry or in_passing(text, term.start):
            continue
        if gives_away(f"{lead}{before} {after}", term.text, vocabulary):
            continue
        doubt = _doubt(term, masked(before), masked(after), excerpt, vocabulary)
        thin = max(0, (3 if fragment else 5) - len(content - set(vocabulary.key(term.text))))
        if vocabulary.language == "en":
            before = re.sub(r"\b([Aa])n? $", r"\1(n) ", before)
        free = not (fragment or node.quoted) and term.weight >= 8
        where = "" if free else placed(excerpt, node, vocabulary, term.text)
        worth = term.weight - flaws - doubt - thin
        yield Fact(f"{where}{lead}{before}{GAP}{after}", term, evidence, excerpt.passage, worth)


def _doubt(
    term: KeyTerm, before: str, after: str, excerpt: Excerpt, vocabulary: Vocabulary
) -> float:
    """How far other words might fill the gap as well, or anyone might guess this one."""
    listed = term.kind != "figure" and (
        _ONE_OF_SEVERAL.search(before) or _FIRST_OF_SEVERAL.match(after)
    )
    aside = before.count("(") > before.count(")")
    # "A wren is a small bird" does not say what sets a wren apart.
    classed = re.fullmatch(r" (?:is an?|are) \w+(?: \w+)?\.", after) and length(before) <= 2
    return (
        3.0 * (bool(listed or aside) and term.weight < 8)
        + 4.0 * bool(classed)
        + 3.5 * is_the_subject(term.text, excerpt.passage, vocabulary)
    )
