"""The tasks by how they stand, and a task's page: the packs' panels, its files and its runs."""

from fastapi import Response

from organism.doors.http.file_ids import is_open

from .digest import GROUPS, standing, tasks_by_standing
from .files import editable
from .pages import Pages, Visit

_ON_A_PAGE = 10


def add(pages: Pages) -> None:
    @pages.get("/board/tasks")
    def every(visit: Visit) -> Response:
        groups, panels = [], visit.panels
        for name, tasks in tasks_by_standing(visit.brain).items():
            shown, pager = panels.context.paged(tasks, _ON_A_PAGE, name)
            rows = [(task, panels.on("row", task=task)) for task in shown]
            groups.append((name, *GROUPS[name], len(tasks), rows, panels.part(pager)))
        return visit.page("tasks.html", groups=groups, panels=panels.on("tasks"))

    @pages.get("/board/tasks/{id}")
    def task(visit: Visit, id: str) -> Response:
        brain, mind = visit.brain, visit.brain.views.mind
        if not (found := mind.task(id)):
            if id in mind.dropped():
                return visit.page("dropped.html")
            cause = "There is no such task. Its folder may have been moved or renamed."
            return visit.missing(cause)
        runs = [run for run in brain.history.runs(limit=-1) if run.task == id]
        going = (run for run in runs if run.status in ("parked", "running", "interrupted"))
        shown = (file for file in found.folder.glob("*.md") if is_open(brain.workspace, file))
        files = [(file.name, mind.refer(file)) for file in sorted(shown)]
        some, pager = visit.panels.context.paged(runs, _ON_A_PAGE, "runs")
        return visit.page(
            "task.html",
            task=found,
            standing=GROUPS[standing(found, runs[:1])][0],
            runs=some,
            pager=visit.panels.part(pager),
            unfinished=next(going, None),
            files=[(name, id, editable(brain, id)) for name, id in files],
            controls=visit.panels.on("row", task=found),
            panels=visit.panels.on("task", task=found),
        )
