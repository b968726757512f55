"""The web board. It only reads: every change goes through the server's JSON API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import APIRouter

    from .pages import OpenBrain


def router(open_brain: "OpenBrain") -> "APIRouter":
    """Every page, under /board. The server puts it behind its key check."""
    from . import assets, conversation, directory, home, runs, tasks
    from .pages import Pages

    pages = Pages(open_brain)
    # The conversation is last, since its address is whatever its conductor is called.
    for part in (assets, home, directory, runs, tasks, conversation):
        part.add(pages)
    return pages.router
