"""The only files that a remote caller can name: articles, pasted texts, and a task's Markdown."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from organism.disk.pictures import covers, file_names
from organism.kernel.brain import Brain
from organism.organs.mind.organ import MindOrgan
from organism.text import frontmatter
from organism.text.hidden import without_comments
from organism.text.links import links
from organism.workspace import Workspace

PATTERN = r"^(workspace:articles|workspace:pasted|task:[^/]+)/.+\.md$"
FORMS = "workspace:articles/NAME.md or task:ID/draft.md"


class FileIds:
    """A `PathCodec` for requests. It remembers what it gave out."""

    def __init__(self, workspace: Workspace, mind: MindOrgan) -> None:
        self._workspace = workspace
        self._mind = mind
        self.refer = mind.refer
        self.given: set[Path] = set()

    def locate(self, reference: str) -> Path:
        """One message for every refusal, so that none tells what exists elsewhere."""
        with suppress(OSError, RuntimeError, ValueError):
            if re.match(PATTERN, reference) and ".." not in reference.split("/"):
                path = self._mind.locate(reference)
                if is_open(self._workspace, path) and path.is_file():
                    self.given.add(path)
                    return path
        raise ValueError(f"give the id of an article or of a task's file, as in {FORMS}")


def pasted(workspace: Workspace) -> Path:
    return workspace.root / "pasted"


def is_open(workspace: Workspace, path: Path) -> bool:
    """Whether the path, with its links followed, lies where a caller may look."""
    real = Path(os.path.realpath(path))
    folders = workspace.articles, workspace.mind, pasted(workspace)
    return any(real.is_relative_to(each.resolve()) for each in folders)


def is_editable(brain: Brain, task: str, name: str) -> bool:
    """A stage file, or the file that an open question puts to the person, such as a proposal."""
    if name in brain.registry.stage_files:
        return True
    file = brain.views.mind.locate(f"task:{task}/{name}")
    runs = (run for run in brain.history.runs(unfinished=True, limit=-1) if run.task == task)
    asked = (brain.question(run.id) for run in runs if run.status == "parked")
    return any(each and each.file == file and each.policy == "person" for each in asked)


def outside_pictures(workspace: Workspace, text: str, article: Path) -> Iterator[str]:
    """Publishing sends an article's pictures along, so its text can name a file too."""
    shown = [link.address for link in links(without_comments(text)) if link.shows and link.local]
    for address in (*covers(frontmatter.split(text)[0]).values(), *shown):
        if not all(_stays(workspace, name, article) for name in file_names(address)):
            yield address


def _stays(workspace: Workspace, name: str, article: Path) -> bool:
    if name.startswith(("/", "~")) or "\0" in name:
        return False
    real = Path(os.path.realpath(article.parent / name))
    inside = real.is_relative_to(workspace.root) or is_open(workspace, real)
    # A picture that is not beside the article is sought from other folders, where `..` leads out.
    return inside and (".." not in name.split("/") or os.path.isfile(real))  # noqa: PTH113 - never raises
