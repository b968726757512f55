"""An article or a task's file, to read or to edit."""

import re
from urllib.parse import quote

from fastapi import Response

from organism.disk.files import read_text
from organism.doors.http.file_ids import PATTERN, FileIds, is_editable
from organism.kernel.brain import Brain

from .pages import Pages, Visit
from .wording import task_of


def add(pages: Pages) -> None:
    @pages.get("/board/file")
    def file(visit: Visit, id: str = "") -> Response:
        mind = visit.brain.views.mind
        try:
            path = FileIds(visit.brain.workspace, mind).locate(id)
        except ValueError:
            return visit.missing("There is no such file. It may have been moved or renamed.")
        text = read_text(path)
        task = task_of(visit.brain, id)
        # From an open question about it, the way back is to that question.
        runs = visit.brain.history.runs(unfinished=True, limit=-1)
        waiting = next((run for run in runs if task and run.task == task.id), None)
        return visit.page(
            "file.html",
            editable=editable(visit.brain, id),
            name=path.name,
            text=visit.scrub.text(text),
            task=task,
            waiting=waiting,
        )


def is_shown(reference: str) -> bool:
    return bool(re.match(PATTERN, reference))


def editable(brain: Brain, reference: str) -> tuple[str, str] | None:
    """The file's name, and its route in the API, if it may be edited."""
    place, _, name = reference.partition("/")
    if place == "workspace:articles" and "/" not in name:
        return name, f"/articles/{quote(name)}"
    if place.startswith("task:") and is_editable(brain, place[5:], name):
        return name, f"/tasks/{quote(place[5:])}/files/{quote(name)}"
    return None
