"""Questions from names paired with what they mean: `name: meaning`, a label's bullets, a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from organism.text.analysis import words
from organism.text.note import Node

from .candidates import (
    FAIR,
    GOOD,
    STRONG,
    Fact,
    Recall,
    from_a_bare_word,
    gives_away,
    is_the_subject,
    label,
    placed,
)
from .excerpt import Excerpt, cells
from .idle import askable, is_idle, is_remark, lessons_of
from .marks import GAP, is_literal, length, masked, unstressed
from .terms import KeyTerm, shape
from .vocabulary import Vocabulary

_JOINED = re.compile(r":{1,2} |：| = | [-–—]{1,2} ")
_GLOSS = re.compile(r" \([^()]*\)$")
_SEE = re.compile(r" \((?:also )?see [^)]*\)|[,;] see .*")
_WORKED = re.compile(r"(?:(?<![\w.,])-?\d[\d.]* (?:\D+ )?){2}-?\d[\d.]*[.,]?(?:$|, )")
"""Three figures, the last with no unit: a sum worked through, whose figures are its own."""
_FIELD = re.compile(r"(?i)format|syntax|signature|usage|name|type")
"""Before code or a word or two, it labels a value of something else, and is not being defined."""
_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_MEANING, _LONGEST_INITIALS = 5, 4, 45, 5


class Entry(NamedTuple):
    node: Node
    name: str
    meaning: str
    evidence: str
    column: str = ""


def pair(node: Node) -> tuple[str, str] | None:
    """The name that a line opens with, and the first sentence of what it says of it."""
    if node.kind not in ("item", "statement") or not node.sentences:
        return None
    text, stressed = unstressed(node.sentences[0].markdown)
    prose = masked(text)
    if not (joint := _JOINED.search(prose)):
        return None
    name, meaning = text[: joint.start()].strip(), text[joint.end() :].strip()
    marked = is_literal(name) or (stressed and stressed[0][0] == 0)
    # In a paragraph, a colon or a dash more often joins two clauses.
    most = _LONGEST_NAME if marked or node.kind == "item" else 3
    whole = name.count("(") == name.count(")") and "," not in prose[: joint.start()]
    return (name, meaning) if meaning and whole and 0 < length(bare(name)) <= most else None


def bare(name: str) -> str:
    """Without the abbreviation or gloss that follows it."""
    return name[: len(_GLOSS.sub("", masked(name)))]


def entries(excerpt: Excerpt, vocabulary: Vocabulary) -> Iterator[Fact | Recall]:
    whole = Excerpt.whole(excerpt.passage)
    lists: dict[tuple[Node | None, str], list[Entry]] = defaultdict(list)
    for node in askable(whole):
        for entry in _entries(node, whole, vocabulary):
            lists[node.parent, entry.column].append(entry)
    labels = Counter((e.name.casefold(), e.column) for same in lists.values() for e in same)
    for same in lists.values():
        again = {e.name for e in same if labels[e.name.casefold(), e.column] > 1}
        minutes = any(map(vocabulary.is_name, again))
        if any(_WORKED.search(masked(e.meaning)) for e in same if not e.column):
            continue
        for entry in same:
            others = [other for other in same if other is not entry]
            shown = excerpt.span.start < entry.node.lines[0] <= excerpt.span.stop
            # Twice in one list, a label has two answers. Twice in a passage, it is a speaker or
            # a field, and nothing that is being defined.
            if shown and all(other.name.casefold() != entry.name.casefold() for other in others):
                once = entry.name not in again and not minutes
                yield from _questions(entry, others, whole, vocabulary, once=once)


def _entries(node: Node, excerpt: Excerpt, vocabulary: Vocabulary) -> Iterator[Entry]:
    if node.cells:
        (kind, name), *others = cells(node)
        name = f"{kind} {name}".strip() if name.isdigit() else name
        for header, value in others:
            if value and 0 < length(name) <= 2 * _LONGEST_NAME:
                yield Entry(node, name, value, node.text, header or " ")
    elif found := pair(node):
        name, meaning = found
        said = lessons_of(node)[: 2 if length(meaning) <= _LONGEST_VALUE else 1]
        meaning = " ".join([meaning, *(unstressed(each.markdown)[0] for each in said[1:])])
        if _is_name(name, vocabulary) or node.markdown.startswith("**"):
            evidence = " ".join(each.text for each in said)
            yield Entry(node, name, _SEE.sub("", meaning), evidence)
    elif _is_name(name := label(unstressed(node.markdown)[0]), vocabulary):
        under = [each for each in askable(excerpt) if each.parent is node] if node.children else []
        ends = not any(each.children or each.cells or each.text.endswith(":") for each in under)
        ends = ends and not (len(under) == 1 and pair(under[0]))
        if ends and 0 < len(under) == len(node.children) <= 2:
            said = [lessons_of(each)[0] for each in under]
            meaning = "; ".join(label(unstressed(each.markdown)[0]) for each in said)
            yield Entry(node, name, meaning, "\n".join(each.text for each in said))


def _is_name(name: str, vocabulary: Vocabulary) -> bool:
    """It is no clause, such as "The rule is"."""
    said = words(masked(bare(name)))
    if is_literal(bare(name)) or vocabulary.is_term(bare(name)):
        return True
    return 0 < len(said) <= 3 and not vocabulary.stopwords.intersection(said)


def _questions(
    entry: Entry, others: Sequence[Entry], excerpt: Excerpt, vocabulary: Vocabulary, *, once: bool
) -> Iterator[Fact | Recall]:
    node, name, meaning, evidence, column = entry
    size = length(meaning)
    if is_remark(name) or is_idle(meaning) or GAP in node.text or meaning.endswith((":", "：")):
        return
    if not 0 < size <= _LONGEST_MEANING or (not column and vocabulary.is_a_prop(name)):
        return
    if _FIELD.fullmatch(name) and (meaning.startswith("`") or size < 3):
        return
    doubt = 1.0 * node.quoted + 1.0 * (not others) + 1.0 * (size > 30)
    doubt += 1.0 * (not once)
    headed = f"{column}: " if column.strip() and len(node.cells) > 2 else ""
    figure = size <= _LONGEST_VALUE and any(map(str.isdigit, meaning)) and "$" not in meaning
    code = name.startswith("`") and is_literal(name)
    named = once and (code or vocabulary.is_term(bare(name))) and not vocabulary.is_a_field(name)
    alone = all(other.meaning != meaning for other in others)
    if named and alone and size >= 3 and not figure:
        hidden = not gives_away(meaning, name, vocabulary)
        own = set(vocabulary.key(bare(name)))
        hinted = 2 * len(own & set(vocabulary.key(meaning))) >= len(own)
        if hidden and not hinted and not is_the_subject(name, excerpt.passage, vocabulary):
            names = [bare(o.name) for o in others if o.name.startswith("`") == code]
            siblings = tuple(n for n in names if is_literal(n) or vocabulary.is_term(n))
            # A label that the note uses once could be worded many ways, so it needs options.
            initials = name.isupper() and len(name) <= _LONGEST_INITIALS
            fixed = code or initials or vocabulary.uses(bare(name)) > 2
            term = KeyTerm(bare(name), 0, shape(name) if code else "label", 8 if fixed else 6)
            gapped = f"{placed(excerpt, node, vocabulary, name)}{GAP}: {headed}{meaning}"
            worth = STRONG + min(size, 12) / 8 - doubt - 1.0 * (len(siblings) < 2)
            if len(siblings) > 1 or (fixed and (code or " " in name or initials)):
                yield Fact(gapped, term, evidence, excerpt.passage, worth, siblings)
    if gives_away(name, meaning, vocabulary):
        return
    where = placed(excerpt, node, vocabulary, meaning)
    if figure or (column and size <= _LONGEST_VALUE and "$" not in meaning):
        value = label(meaning)
        values = tuple(label(o.meaning) for o in others if length(o.meaning) <= _LONGEST_VALUE)
        gapped = f"{where}{name}{f', {column}' if column.strip() else ''}: {GAP}"
        term, worth = KeyTerm(value, 0, "value", 8), (GOOD + 1 if figure else FAIR) - doubt
        yield Fact(gapped, term, evidence, excerpt.passage, worth, values)
        return
    if not column and (asked := from_a_bare_word(name, excerpt.trail(node)[-1])):
        yield Recall(asked, meaning, evidence, excerpt.passage, GOOD - doubt)
        return
    shown = name if is_literal(name) else f"“{name}”"
    if headed:
        text = f"What do your notes give as “{column}” for {shown}?"
    elif is_literal(name) and not code and "(" in name:
        text = f"What do your notes give for {name}?"
    elif is_literal(name):
        text = f"What does {name} {'do or mean' if code else 'stand for'}?"
    else:
        text = f"What do your notes {'say about' if named else 'give as'} {shown}?"
    worth = (STRONG if named else GOOD + 0.5) - doubt - 1.0 * (size < 3)
    yield Recall(where + text, meaning, evidence, excerpt.passage, worth)
