"""Turn what a sentence called a file into a path that this caller may use."""

import os
from contextlib import suppress
from pathlib import Path

from organism import BrainError, ConductorContext, InputError, read_text
from organism.text.analysis import terms, words

_MOST_OFFERED = 9


def meant(ctx: ConductorContext, name: str, sentence: str) -> list[Path]:
    """The file that `name` spells out, or the articles whose file name or title has its words."""
    bare = name.removeprefix("articles/")
    spelled = "/" in bare or "\\" in bare or bare.startswith(("~", "."))
    if spelled or (not ctx.remote and os.path.isfile(name)):  # noqa: PTH113 - never raises
        return [path(ctx, name)]
    folder, stem = ctx.mind.locate("workspace:articles"), bare.removesuffix(".md")
    saved = [file for file in folder.glob("*.md") if file.is_file()]
    saved.sort(key=lambda file: -file.stat().st_mtime)
    exact = [file for file in saved if file.stem == stem]
    wanted = {*terms(stem, "en")}
    if exact or stem != bare or (name and not wanted):
        return exact
    fits = [file for file in saved if wanted <= {*terms(f"{file.stem} {_title(file)}", "en")}]
    latest = {"latest", "newest", "last"} & {*words(sentence)}
    return fits[: 1 if latest else _MOST_OFFERED]


def path(ctx: ConductorContext, typed: str) -> Path:
    if ctx.remote:
        cause = "A request from another machine cannot name a path on this one."
        raise InputError(cause, "Name an article of the workspace by its title.")
    try:
        return Path(typed).expanduser().resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{typed!r} cannot name a file.", "Check the path.") from error


def _title(file: Path) -> str:
    with suppress(BrainError):
        lines = read_text(file).splitlines()
        return next((line for line in lines if line.startswith(("# ", "title:"))), "")
    return ""
