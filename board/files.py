"""An article or a task's file, to read or to edit."""

from urllib.parse import quote

from fastapi import Response

from organism.disk.files import read_text
from organism.doors.http.file_ids import FileIds
from organism.kernel.brain import Brain
from organism.text import frontmatter

from .pages import Pages, Visit


def add(pages: Pages) -> None:
    @pages.get("/board/file")
    def file(visit: Visit, id: str = "") -> Response:
        mind = visit.brain.views.mind
        try:
            path = FileIds(visit.brain.workspace, mind).locate(id)
        except ValueError:
            return visit.missing("There is no such file. It may have been moved or renamed.")
        text = read_text(path)
        named = id[5:].partition("/")[0] if id.startswith("task:") else None
        task = mind.task(named or str(frontmatter.split(text)[0].get("task", "")))
        return visit.page(
            "file.html",
            editable=editable(visit.brain, id),
            name=path.name,
            text=visit.scrub.text(text),
            task=task,
        )


def editable(brain: Brain, reference: str) -> tuple[str, str] | None:
    """The file's name, and its route in the API, if it may be edited."""
    place, _, name = reference.partition("/")
    if place == "workspace:articles" and "/" not in name:
        return name, f"/articles/{quote(name)}"
    if place.startswith("task:") and name in brain.registry.stage_files:
        return name, f"/tasks/{quote(place[5:])}/files/{quote(name)}"
    return None
