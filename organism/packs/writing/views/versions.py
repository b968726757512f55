"""The forms that a task's piece has taken, oldest first, and what changed between two."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count

from pydantic import ValidationError

from organism import MindView
from organism.disk.files import read_text
from organism.errors import InputError
from organism.packs.writing.checks.reviews import StoredIssue, StoredReview
from organism.packs.writing.delivery import editions
from organism.packs.writing.text.piece import Piece
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text import frontmatter

from .spans import Stretch

_TOKEN = re.compile(r"\s*(?:[\u3040-\u9fff]|[^\s\u3040-\u9fff]+)")


@dataclass(frozen=True)
class Version:
    key: str
    label: str
    reference: str
    """As the API names its file."""
    text: str
    review: list[StoredIssue]

    @property
    def review_file(self) -> str:
        return f"reviews/{self.key}.json" if self.key.isdigit() else "review.json"


def versions(mind: MindView, task: str) -> list[Version]:
    found = []

    def review(name: str) -> list[StoredIssue]:
        with suppress(ValidationError, InputError):  # The gate reports one that is damaged.
            return StoredReview.model_validate_json(mind.read(task, name) or "").issues
        return []

    for number in count(1):
        name = f"drafts/{number}.md"
        if not (text := mind.read(task, name)):
            break
        issues = review(f"reviews/{number}.json")
        found.append(
            Version(str(number), f"Iteration {number}", f"task:{task}/{name}", text, issues)
        )
    kept = review("review.json")
    if text := mind.read(task, "draft.md"):
        found.append(Version("draft", "Draft", f"task:{task}/draft.md", text, kept))
    if saved := saved_article(mind, task):
        found.append(Version("article", "Article", *saved, kept))
    return found


def saved_article(mind: MindView, task: str) -> tuple[str, str] | None:
    """Its reference and its text."""
    return next(_articles(mind, task), None)


def _articles(mind: MindView, task: str) -> Iterator[tuple[str, str]]:
    """The saved articles that name the task: its current one, then the latest first."""
    current = editions.current_article(mind, task)
    files = [file for file in mind.locate("workspace:articles").glob("*.md") if file.is_file()]
    for file in sorted(files, key=lambda file: (file != current, -file.stat().st_mtime)):
        with suppress(InputError):
            text = unwrapped(read_text(file))
            if file == current or str(frontmatter.split(text)[0].get("task", "")) == task:
                yield mind.refer(file), text


def changes(before: str, after: str, signature: str | None) -> list[list[Stretch]]:
    """Each stretch of sentences that differs, word by word. A footnote's number is no change."""
    old, new = _sentences(before, signature), _sentences(after, signature)
    return [
        _reworded(" ".join(old[i:j]), " ".join(new[k:m]))
        for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if tag != "equal"
    ]


def _sentences(text: str, signature: str | None) -> list[str]:
    piece = Piece(text, signature)
    said = [(each.lines[0], each.text) for each in piece.sentences]
    said += [(block.lines[0], block.text) for block in piece.blocks if block.kind == "code"]
    return [words for _, words in sorted(said, key=lambda each: each[0])]


def _reworded(before: str, after: str) -> list[Stretch]:
    old, new = _TOKEN.findall(f" {before}"), _TOKEN.findall(f" {after}")
    matcher = SequenceMatcher(None, old, new)
    # Stray words in common make a rewrite harder to read, not easier.
    steps = matcher.get_opcodes() if matcher.ratio() >= 0.5 else [("", 0, len(old), 0, len(new))]
    found = []
    for tag, i, j, k, m in steps:
        if tag == "equal":
            found.append(Stretch("".join(old[i:j]), ()))
        else:
            found += [*_changed(old[i:j], "del"), *_changed(new[k:m], "ins")]
    return found


def _changed(tokens: list[str], style: str) -> list[Stretch]:
    text = "".join(tokens)
    words = text.lstrip()
    return [Stretch(text.removesuffix(words), ()), Stretch(words, (style,))] if words else []
