"""A task's `edition.json`: which file is its article, and what its post keeps between deliveries.

Git does not ignore it, so that a clone of the workspace republishes in place.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from organism import BrainError, InputError, Mind, MindView, Record
from organism.packs.writing.delivery.sketches import sketch
from organism.packs.writing.targets.site.archive import Archive

FILE = "edition.json"


class Listing(Record):
    description: str = ""
    tags: list[str] = []


class Kept(Record):
    article: str = ""
    """Where its file was last seen: within the workspace, if that is where it lies."""
    title: str = ""
    earlier_titles: list[str] = []
    named: str | None = None
    """The `task` in that file's front matter. A copy names the task of its original."""
    sketch: str = ""
    post: str | None = None
    """The post's id at every target, if that is not the task's own."""
    slug: str | None = None
    """Set just before the first delivery, and never changed."""
    date: datetime | None = None
    listing: Listing | None = None
    by_model: bool = True
    """Whether a model wrote the listing. 0.1.0 kept no other."""
    rests_on: list[str] = []
    """The terms that the listing took from the post."""


def read(mind: MindView, task: str) -> Kept:
    try:
        return Kept.model_validate_json(mind.read(task, FILE) or "{}")
    except ValidationError as error:
        mend = "Restore it. If you delete it, the article may count as a new one."
        raise InputError(f"{FILE} of the task {task} cannot be read.", mend) from error


def write(mind: Mind, task: str, kept: Kept) -> None:
    text = kept.model_dump_json(indent=2, exclude_defaults=True) + "\n"
    if mind.read(task, FILE) != text:
        mind.write(task, FILE, text, keep=False)


def keep(mind: Mind, task: str, **changes: Any) -> None:
    write(mind, task, read(mind, task).model_copy(update=changes))


def every(mind: MindView) -> dict[str, Kept]:
    """By task. What a clone from 0.1.0 or a deleted task lacks is taken from the site's posts."""
    found = {}
    for task in task_ids(mind):
        found[task] = Kept()
        with suppress(InputError):  # Reported when that task is published.
            found[task] = read(mind, task)
    tasks = {kept.post: task for task, kept in found.items() if kept.post}
    for folder in sorted(mind.locate("workspace:published").glob("*/posts")):
        with suppress(BrainError):  # The site's own check reports a damaged post.
            for entry in Archive(folder.parent).entries():
                kept = found.setdefault(tasks.get(entry.id, entry.id), Kept())
                if kept.post in (None, entry.id):
                    kept.title, kept.slug = kept.title or entry.title, kept.slug or entry.slug
                    kept.date = kept.date or entry.date
                    kept.sketch = kept.sketch or sketch(entry.body)
    return found


def task_ids(mind: MindView) -> list[str]:
    """Quicker than `mind.tasks()`, which reads each one."""
    return sorted({file.parent.name for file in mind.locate("workspace:mind").glob("*/*/task.md")})


def file_of(mind: MindView, kept: Kept) -> Path | None:
    return mind.locate("workspace:") / kept.article if kept.article else None


def place_of(mind: MindView, file: Path) -> str:
    """The reverse of `file_of`."""
    root = mind.locate("workspace:")
    return str(file.relative_to(root) if file.is_relative_to(root) else file)


def current_article(mind: MindView, task: str) -> Path | None:
    """The file that the task last saved or published, if it is still there."""
    with suppress(InputError):
        file = file_of(mind, read(mind, task))
        return file if file and file.is_file() else None
    return None
