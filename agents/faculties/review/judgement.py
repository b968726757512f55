"""The model's review. Code, not the model, makes sure that each issue is at a line of the diff."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from organism import FacultyContext, Prompt, Record, render
from organism.packs.coding.diff import FileDiff
from organism.packs.coding.diff_reader import Changes
from organism.packs.coding.records import Issue

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1200
_MOST = 10


class Remark(Record):
    file: str = Field(description="A path, exactly as the diff gives it")
    line: int = Field(description="A number from that file's margin")
    severity: Literal["low", "medium", "high"]
    comment: str = Field(description="What goes wrong, and how to mend it")


class Remarks(Record):
    issues: list[Remark] = Field(description="Empty if the change is good")


def judge(ctx: FacultyContext, changes: Changes, goal: str) -> tuple[list[Issue], list[str]]:
    """The issues, and the files that were left out for want of room: the longest go first."""
    system = render(_PROMPTS / "review.md", most=_MOST)
    texts = {file.path: _numbered(file) for file in changes.files}
    shown = sorted(texts, key=lambda path: len(texts[path]))

    def asking() -> Prompt:
        parts = [text if path in shown else f"{path} (not shown)" for path, text in texts.items()]
        user = render(_PROMPTS / "change.md", goal=goal, diff="\n\n".join(parts))
        return Prompt(system=system, user=user, label="review", effort="medium")

    while shown and ctx.model.room(asking()) < _ROOM_FOR_THE_SHAPE:
        del shown[-max(1, len(shown) // 10) :]
    remarks = ctx.model.structured(asking(), Remarks).issues if shown else []
    remarks.sort(key=lambda remark: remark.severity != "high")
    issues = [_anchored(remark, changes.files) for remark in remarks[:_MOST]]
    return issues, [path for path in texts if path not in shown]


def _numbered(file: FileDiff) -> str:
    was = "new" if not file.before else f"was {file.before}" * (file.before != file.path)
    note = "deleted" if file.size is None else was
    rows = [f"=== {file.path}{f' ({note})' * bool(note)}"]
    numbers = (number for number, _ in file.lines("+- "))
    for line in file.hunks:
        sign = line[:1] or " "
        rows.append(f"{next(numbers):5} {line}" if sign in "+- " else "  ..." * (sign == "@"))
    return "\n".join(filter(None, rows))


def _anchored(remark: Remark, files: list[FileDiff]) -> Issue:
    """A remark is never dropped for its place: work that is missing has no line of its own."""
    named = [file for file in files if file.path in (remark.file, remark.file.removeprefix("b/"))]
    file, comment = (named or files)[0], " ".join(remark.comment.split())
    lines = [number for number, _ in file.lines("+- ")] or [1]
    line = min(lines, key=lambda each: abs(each - remark.line)) if named else lines[0]
    comment = comment if named else f"About {' '.join(remark.file.split())}: {comment}"
    return Issue(file=file.path, line=line, severity=remark.severity, comment=comment, rule="model")
