"""Turn what a sentence called a file into a path that this caller may use."""

from contextlib import suppress
from pathlib import Path

from organism import BrainError, ConductorContext, InputError, read_text
from organism.text.analysis import terms

_MOST_OFFERED = 9


def saved(ctx: ConductorContext) -> list[Path]:
    """The workspace's articles, the latest first."""
    files = [each for each in ctx.mind.locate("workspace:articles").glob("*.md") if each.is_file()]
    return sorted(files, key=lambda file: -file.stat().st_mtime)


def candidates(ctx: ConductorContext, name: str) -> list[Path]:
    """The articles whose file name or title has every word of `name`. All, if it is empty."""
    articles, bare = saved(ctx), name.removeprefix("articles/").removesuffix(".md")
    if exact := [file for file in articles if file.stem == bare]:
        return exact
    wanted = {*terms(bare, "en")}
    fits = [f for f in articles if wanted <= {*terms(f"{f.stem} {_title(f)}", "en")}]
    return fits[:_MOST_OFFERED] if wanted or not name else []


def typed(ctx: ConductorContext, name: str) -> Path | None:
    """The path that a local caller spelled out. None if `name` is an article's name instead."""
    bare = name.removeprefix("articles/")
    spelled = "/" in bare or "\\" in bare or bare.startswith(("~", "."))
    if ctx.remote:
        if spelled:
            raise refusal()
        return None
    try:
        path = Path(name).expanduser().resolve()
        return path if spelled or path.is_file() else None
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{name!r} cannot name a file.", "Check the path.") from error


def refusal() -> InputError:
    cause = "A request from another machine cannot name a path on this one."
    return InputError(cause, "Name an article of the workspace by its title.")


def _title(file: Path) -> str:
    with suppress(BrainError):
        lines = read_text(file).splitlines()
        return next((line for line in lines if line.startswith(("# ", "title:"))), "")
    return ""
