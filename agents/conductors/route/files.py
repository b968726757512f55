"""Turn what a sentence called a file into a path that this caller may use."""

import os
from pathlib import Path

from organism import ConductorContext, InputError, Thing


def is_spelled(ctx: ConductorContext, name: str) -> bool:
    """Whether it is a path, and not the name of something in the workspace."""
    bare = name.removeprefix("articles/")
    spelled = "/" in bare or "\\" in bare or bare.startswith(("~", "."))
    return spelled or (not ctx.remote and os.path.exists(name) and "." in name)  # noqa: PTH110 - never raises


def is_there(ctx: ConductorContext, name: str) -> bool:
    """A path from the root or from home is taken at its word, so that a typo in it is reported."""
    return name.startswith(("~", "/", ".")) or (not ctx.remote and os.path.exists(name))  # noqa: PTH110


def path(ctx: ConductorContext, typed: str) -> Path:
    _refuse_if_remote(ctx)
    try:
        return Path(typed).expanduser().resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{typed!r} cannot name a file.", "Check the path.") from error


def of(ctx: ConductorContext, thing: Thing) -> str:
    """Its path, as `Mind.refer` gives it."""
    if not thing.path.startswith(("workspace:", "task:")):
        _refuse_if_remote(ctx)
    return thing.path


def _refuse_if_remote(ctx: ConductorContext) -> None:
    if ctx.remote:
        cause = "A request from another machine cannot name a path on this one."
        raise InputError(cause, "Name an article of the workspace by its title.")
