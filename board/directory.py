"""The directory's pages: all the agents and workflows, and each agent."""

from fastapi import APIRouter, Response

from . import catalogue
from .places import path_hider
from .problems import explained
from .rendering import OpenBrain, missing, page


def router(open_brain: OpenBrain) -> APIRouter:
    routes = APIRouter()

    @routes.get("/board/agents")
    @explained(open_brain)
    def agents() -> Response:
        with open_brain() as brain:
            return page("agents.html", **catalogue.directory(brain, path_hider(brain)))

    @routes.get("/board/agents/{name}")
    @explained(open_brain)
    def agent(name: str) -> Response:
        with open_brain() as brain:
            workflow = brain.registry.compositions.get(name)
            if not (found := brain.registry.agents.get(workflow.verb if workflow else name)):
                return missing("There is no agent of that name.")
            return page("agent.html", **catalogue.entry(brain, found, path_hider(brain)))

    return routes
