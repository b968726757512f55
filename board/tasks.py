"""A task's page: the packs' panels for it, its files, and its runs."""

from fastapi import Response

from organism.doors.http.file_ids import is_open

from .pages import Pages, Visit


def add(pages: Pages) -> None:
    @pages.get("/board/tasks/{id}")
    def task(visit: Visit, id: str) -> Response:
        brain = visit.brain
        if not (found := brain.views.mind.task(id)):
            return visit.missing(
                "There is no such task. Its folder may have been moved or renamed."
            )
        runs = [run for run in brain.history.runs(limit=500) if run.task == id]
        going = (run for run in runs if run.status in ("parked", "running", "interrupted"))
        shown = (file for file in found.folder.glob("*.md") if is_open(brain.workspace, file))
        files = {file.name: brain.views.mind.read(id, file.name) for file in sorted(shown)}
        return visit.page(
            "task.html",
            task=found,
            runs=runs,
            unfinished=next(going, None),
            files=visit.scrub.data(files),
            panels=visit.panels.on("task", task=found),
        )
