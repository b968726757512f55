"""Set excerpts out as an answer: each under its parents, and each as what it is."""

from dataclasses import dataclass

from organism import Passage
from organism.text._corrections import corrections
from organism.text.analysis import words
from organism.text.note import Node

from .lines import AnswerLine, Excerpt, content, length, lines_of, place

_LONGEST_PARENT = 25
_TASKS = {"open": "Open task: ", "done": "Done: ", "cancelled": "Cancelled: ", None: ""}
_BOXES = {"[ ] ": _TASKS["open"], "[x] ": _TASKS["done"], "[-] ": _TASKS["cancelled"]}


@dataclass(frozen=True)
class AnswerPart:
    text: str
    passage: Passage | None
    """What it is cited to. A line that only says where the next ones are from has none."""
    joins: bool = False
    """It goes on the same line as the one before."""


def origin(passage: Passage) -> str:
    """The note's title, with its date and status."""
    facts = ["marked outdated"] * passage.outdated
    if passage.date and str(passage.date) not in passage.title:
        facts.insert(0, f"{'' if passage.dated else 'last saved '}{passage.date}")
    return f"{passage.title} ({', '.join(facts)})" if facts else passage.title


def label(node: Node) -> str:
    """What must be said before a block, so that it is not taken for a fact."""
    if node.quoted:
        return "Quotation: "
    return "Aside: " if node.kind == "aside" else _TASKS[node.task]


def in_turn(excerpts: list[Excerpt]) -> list[AnswerPart]:
    """Where there are several, each says where it is from, or it would seem to go on the last."""
    return [said for each in excerpts for said in set_out(each, named=len(excerpts) > 1)]


def set_out(
    excerpt: Excerpt, *, named: bool = False, dated: bool = False, lead: str = ""
) -> list[AnswerPart]:
    """`named` gives the note's name even if the lines are clear without, `dated` its date too."""
    passage, lines = excerpt.passage, _corrected(excerpt.passage, with_parents(excerpt))
    dated = dated or passage.outdated
    first = lines[0].node
    fragment = (
        not first or first.kind in ("item", "task") or not lines[0].text.endswith((".", "。"))
    )
    trail = [origin(passage) if dated or passage.dated else passage.title]
    titled = {*words(passage.title)}
    headings = [each for each in passage.headings[-2:] if not {*words(each)} <= titled]
    trail += headings
    trail += map(_outer, _needed(passage.parents))
    whole = first and excerpt.focus.node and (first.kind == "row" or not fragment)
    # A heading such as "Old advice" may reverse what stands under it.
    adds = not {*words(" ".join(headings))} <= {*words(excerpt.text)}
    named = named or dated or adds or bool(passage.parents) or not whole
    said = [AnswerPart(f"{lead}{' > '.join(trail)}:", None)] if named else []
    said += body(passage, lines)
    return said + [AnswerPart("(The list goes on.)", None)] * excerpt.more


def with_parents(excerpt: Excerpt) -> list[AnswerLine]:
    shown = dict.fromkeys(line.node for line in excerpt.lines if line.node)
    above = {
        up: None for node in shown for up in node.parents if up.task or up in node.parents[-2:]
    }
    added = [_brief(up) for up in above if up not in shown and up.sentences]
    return sorted(added + excerpt.lines, key=place)


def body(passage: Passage, lines: list[AnswerLine]) -> list[AnswerPart]:
    """The lines, indented as in the note."""
    shown = {line.node for line in lines}
    said = []
    for at, line in enumerate(lines):
        text, node = line.text, line.node
        if not node:
            said.append(AnswerPart(text, passage))
            continue
        before = lines[at - 1].node if at else None
        if node.kind == "row" and text[-1] not in ".!?。":
            text += "."
        if node.quoted:
            text = f"“{text}”"
        if before is not node:
            remark = before and before.quoted and node.asserted and node.kind == "statement"
            text = ("Under it: " if remark else label(node)) + text
            if node.kind in ("item", "task"):
                indent = "  " * sum(up in shown and bool(up.marker) for up in node.parents)
                text = f"{indent}{node.marker if node.marker[:1].isdigit() else '-'} {text}"
        said.append(AnswerPart(text, passage, joins=before is node))
    return said


def written(said: list[AnswerPart]) -> tuple[str, list[Passage]]:
    """The answer with its marks, and the passages that they stand for."""
    cited = {(each.passage.source, each.passage.id): each.passage for each in said if each.passage}
    numbers = {key: number for number, key in enumerate(cited, 1)}
    answer = ""
    for each in said:
        mark = f" [{numbers[each.passage.source, each.passage.id]}]" if each.passage else ""
        answer += (" " if each.joins else "\n") + each.text + mark
    return answer.strip(), list(cited.values())


def size(said: list[AnswerPart]) -> int:
    return sum(length(each.text) for each in said)


def _corrected(passage: Passage, lines: list[AnswerLine]) -> list[AnswerLine]:
    """With what the passage goes on to take back."""
    if not (first := lines[0].node):
        return lines
    shown = {place(line): line for line in lines}
    for node, at in corrections(content(passage), first, lines[0].index):
        shown = {place(line): line for line in lines_of(node)[at:]} | shown
    return lines if len(shown) <= len(lines) else sorted(shown.values(), key=place)


def _brief(parent: Node) -> AnswerLine:
    if length(parent.text) <= _LONGEST_PARENT or parent.task:
        return AnswerLine(parent.text, parent)
    return AnswerLine(parent.sentences[-1].text, parent, len(parent.sentences) - 1)


def _needed(parents: list[str]) -> list[str]:
    return [each for each in parents if each[:4] in _BOXES or each in parents[-2:]]


def _outer(parent: str) -> str:
    box = parent[:4]
    return (_BOXES[box] + parent[4:] if box in _BOXES else parent).rstrip(":：")
