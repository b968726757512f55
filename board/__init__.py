"""The web board. It only reads: every change goes through the server's JSON API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastapi import APIRouter, Request, Response

    from organism.kernel import contract
    from organism.kernel.brain import Brain

    from .pages import OpenBrain


def router(open_brain: "OpenBrain") -> "APIRouter":
    """Every page, under /board. The server puts it behind its key check."""
    from . import assets, conversation, directory, files, home, note, runs, tasks
    from .pages import Pages

    pages = Pages(open_brain)
    # The conversation is last, since its address is whatever its conductor is called.
    for part in (assets, home, directory, note, files, runs, tasks, conversation):
        part.add(pages)
    return pages.router


def opinion(
    brain: "Brain",
    asking: "Request",
    faculty: str,
    request: "contract.Request[Any]",
    found: "contract.Opinion",
) -> str:
    """A faculty's opinion, as the HTML that stands beneath its form."""
    from .outcomes import of_an_opinion
    from .pages import Visit

    return of_an_opinion(Visit(brain, asking), faculty, request, found)


def worded(brain: "Brain", asking: "Request", error: str) -> str:
    """An error of the API, as HTML in the board's own words."""
    from .pages import Visit

    wording = Visit(brain, asking).wording
    wording.speak_for(filter(None, [asking.path_params.get("verb")]))
    return wording(error)


def refusal(asking: "Request", error: str, status: int) -> "Response":
    """A whole page, which needs no workspace and no key."""
    from .refusals import page

    return page(asking, error, status)
