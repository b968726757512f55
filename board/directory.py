"""The directory's pages: all the agents and workflows, each agent, and a pack's own pages."""

from contextlib import suppress

from fastapi import Response

from organism.errors import BrainError
from organism.kernel.views import Form

from . import catalogue
from .pages import Pages, Visit


def add(pages: Pages) -> None:
    @pages.get("/board/agents")
    def agents(visit: Visit) -> Response:
        return visit.page("agents.html", **catalogue.directory(visit.brain))

    @pages.get("/board/agents/{name}")
    def agent(visit: Visit, name: str) -> Response:
        registry, form = visit.brain.registry, None
        workflow = registry.compositions.get(name)
        if not (found := registry.agents.get(workflow.verb if workflow else name)):
            return visit.missing("There is no agent of that name.")
        with suppress(BrainError):  # The entry says why it will not load.
            form = visit.panels.form(Form(found.name, f"Run {found.name}"), whole=True)
        entry = catalogue.entry(visit.brain, found, visit.scrub.text)
        return visit.page("agent.html", form=None if entry["broken"] else form, **entry)

    @pages.get("/board/views/{name}")
    def view(visit: Visit, name: str) -> Response:
        for each in visit.panels.views("page"):
            if each.name == name:
                return visit.page("view.html", name=name, panel=visit.panels.draw(each))
        return visit.missing("No pack that is switched on has a page of that name.")
