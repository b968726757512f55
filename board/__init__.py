"""The web board. It only reads: every change goes through the server's JSON API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import APIRouter

    from .rendering import OpenBrain


def router(open_brain: "OpenBrain") -> "APIRouter":
    """Every page, under /board. The server puts it behind its key check."""
    from fastapi import APIRouter

    from . import assets, directory, evidence, home, journey, runs

    pages = APIRouter(include_in_schema=False)
    for part in (assets, home, directory, journey, runs, evidence):
        pages.include_router(part.router(open_brain))
    return pages
