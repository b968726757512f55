"""The commands that are not agents. `main.COMMANDS` has their names and summaries."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from organism.disk.files import full_path
from organism.doors.cli import output
from organism.doors.cli.conducting import conduct
from organism.doors.cli.invocation import Invocation
from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.kernel.drawing import Drawing
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.kernel.brain import Brain

_Run = Annotated[str | None, Argument(metavar="RUN", help="A run's id, or its start")]


def init(
    invocation: Invocation,
    folder: Annotated[
        Path | None, Argument(metavar="DIR", help="By default the named workspace, or here")
    ] = None,
) -> int:
    named = folder or (invocation.workspace.root if invocation.workspace.named else Path.cwd())
    workspace = Workspace.find(named)
    created = workspace.create()
    text = f"{'Made a' if created else 'There is already a'} workspace at {workspace.root}"
    invocation.show({"workspace": str(workspace.root), "created": created}, text)
    return 0


def runs(
    invocation: Invocation,
    run: _Run = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many to list")] = 20,
    record: Annotated[
        Path | None, Option(metavar="FILE", help="Save RUN, for a test to replay with no model")
    ] = None,
    prune: Annotated[
        int | None,
        Option(min=0, max=36_500, metavar="DAYS", help="Prune now what ended over DAYS days ago"),
    ] = None,
) -> int:
    from organism.doors.cli import history

    if prune is not None:
        if run or record:
            raise InputError("--prune is for all runs.", "Give it no RUN and no --record.")
        return history.prune(invocation, prune)
    if record:
        if not run:
            raise InputError("--record needs a run.", "`brain runs` lists them.")
        return history.record(invocation, run, full_path(record))
    return history.show(invocation, run) if run else history.latest(invocation, limit)


def resume(
    invocation: Invocation,
    run: _Run = None,
    answer: Annotated[
        str | None,
        Option(metavar="TEXT", help="Without one, a stage file is approved as it stands"),
    ] = None,
    auto: Annotated[bool, Option("--auto", help="From here on, as under --auto")] = False,
) -> int:
    return conduct(invocation, lambda brain: brain.resume(run, Reply(answer, auto=auto)))


def cancel(
    invocation: Invocation,
    run: Annotated[str, Argument(metavar="RUN", help="A run's id, or its start")],
) -> int:
    with invocation.brain() as brain:
        found = brain.history.run(run)
        stopped = brain.cancel(found.id)
        status = brain.history.run(found.id).status
    text = f"Run {found.id} had already ended: it is {status}."
    if stopped:
        resume = invocation.workspace.command("resume", found.id)
        text = f"Cancelled run {found.id} ({found.agent}). Nothing is lost; to go on: {resume}"
    invocation.show({"run": found.id, "cancelled": stopped, "status": status}, text)
    return 0


def backup(
    invocation: Invocation,
    file: Annotated[Path, Argument(metavar="FILE", help="A .tar.gz, .tar or .zip to write")],
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists")] = False,
) -> int:
    from organism.doors.cli.backup import run

    return run(invocation, file, force=force)


def models(
    invocation: Invocation,
    fetch: Annotated[bool, Option("--fetch", help="Download those that are missing")] = False,
) -> int:
    from organism.doors.cli.models import run

    return run(invocation, fetch=fetch)


def check(invocation: Invocation) -> int:
    from organism.doors.cli.check import run

    return run(invocation)


def test(
    invocation: Invocation,
    file: Annotated[Path, Argument(metavar="FILE", help="The cases, in TOML")],
    repeat: Annotated[int, Option(min=1, metavar="N", help="Try each case N times")] = 1,
    at_least: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="Exit 0 if this share pass")
    ] = 1,
) -> int:
    from organism.doors.cases.report import Report
    from organism.doors.cases.running import try_all

    def opener(workspace: Workspace) -> "Brain":
        return replace(invocation, workspace=workspace).brain()

    tried = []
    with output.aside():
        for each in try_all(full_path(file), invocation.workspace, opener, repeat):
            tried.append(each)
            if each.seconds > 2:  # Slow enough for a person to wonder.
                output.notice(f"Tried {each.name}", "dim")
    report = Report(cases=tried)
    invocation.show(report.model_dump(mode="json"), report.show())
    return int(report.share < at_least)


def probe(
    invocation: Invocation,
    only: Annotated[Literal["claude", "gemini"] | None, Option(help="Try one service")] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what it would spend, and call nothing")
    ] = False,
) -> int:
    from organism.doors.probe.command import run

    return run(invocation, only, dry_run=dry_run)


def graph(
    invocation: Invocation,
    format: Annotated[Literal["mermaid", "dot", "json"], Option(help="How to draw it")] = "mermaid",
) -> int:
    drawing = Drawing.of(invocation.registry)
    invocation.json |= format == "json"
    invocation.show(drawing.data(), drawing.dot() if format == "dot" else drawing.mermaid())
    return 0


def install(
    invocation: Invocation,
    folder: Annotated[
        Path | None, Option("--dir", metavar="DIR", help="A project's folder. By default, home")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Remove what was installed there")] = False,
    tables: Annotated[
        bool,
        Option("--write-agents-surface", help="Regenerate the verb tables instead"),
    ] = False,
) -> int:
    from organism.doors.cli.install import run

    return run(invocation, folder, remove=remove, tables=tables)


def board(
    invocation: Invocation,
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder to write them in")] = None,
) -> int:
    from organism.board.export import export

    if not out:
        mend = "Give --out DIR, or run `brain serve` for the live board."
        raise InputError("The pages need a folder.", mend)
    folder = full_path(out)
    with invocation.brain() as brain, output.aside():
        files = export(brain, folder)
    text = f"Wrote the board to {folder}. Open {folder / 'index.html'}"
    invocation.show({"out": str(folder), "files": [str(file) for file in files]}, text)
    return 0


def serve(
    invocation: Invocation,
    host: Annotated[str, Option(metavar="H", help="The address to listen on")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one")] = 8080,
) -> int:
    from organism.doors.cli.serve import run

    return run(invocation, host, port)


def mcp(invocation: Invocation) -> int:
    from organism.doors.mcp.server import serve
    from organism.doors.worker import Worker

    serve(Worker(invocation.workspace, "mcp", "none" if invocation.no_model else None))
    return 0


def acp(invocation: Invocation) -> int:
    from organism.doors.acp.server import serve
    from organism.doors.worker import Worker

    serve(Worker(invocation.workspace, "acp", "none" if invocation.no_model else None))
    return 0


def new(
    invocation: Invocation,
    tier: Annotated[
        Literal["faculty", "conductor", "pack"],
        Argument(help="A faculty only reads; a pack is a package to give to others"),
    ],
    name: Annotated[str, Argument(metavar="NAME", help="Its command, such as word-count")],
    summary: Annotated[str, Option(metavar="TEXT", help="What it does, in a line")] = "",
    example: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Words that should route to it; repeatable")
    ] = None,
    folder: Annotated[
        Path | None,
        Option("--dir", metavar="DIR", help="The pack's folder. For a new pack, NAME by default"),
    ] = None,
) -> int:
    from organism.doors.scaffold.new import add_agent, add_pack, add_to_pack

    if tier == "pack":
        made = add_pack(full_path(folder or Path(name)), name, summary, example or [])
        install = shlex.join([sys.executable, "-m", "pip", "install", "-e", str(made.folder)])
        text = f"Made the pack {name} in {made.folder}\nInstall it: {install}"
    else:
        if folder:
            made = add_to_pack(full_path(folder), tier, name, summary, example or [])
        else:
            made = add_agent(invocation.workspace, tier, name, summary, example or [])
        text = f"Made {made.folder}, and added {name} to {made.registry}\n"
        text += "Its AGENTS.md says how to run it."
    if made.kept:
        output.notice(f"{made.registry} is now UTF-8. Its earlier form is kept in {made.kept}")
    for notice in made.notices:
        output.notice(notice)
    data = {"name": name, "tier": tier, "path": str(made.folder), "registry": str(made.registry)}
    invocation.show(data | {"files": [str(file) for file in made.files]}, text)
    return 0
