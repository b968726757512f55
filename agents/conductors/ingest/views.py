"""Folders of notes on the board: add one, see how each stands, make it public, forget it."""

from pathlib import Path

from organism import Form, Input, Link, Panel, Template, ViewContext
from organism.text.counts import counted

from .contract import IngestDecision

_FOLDER = Input(
    "paths",
    "Folder",
    "Its whole path. Your notes are read where they are, and never changed.",
    required=True,
)
_PUBLIC = Input("public", "Public", "Published writing may then name and quote these notes.")
_TOPIC = Input("topic", help="File them all under this topic, and not by their folders’ names.")
_ADD = Form("ingest", "Add the folder", ask=[_FOLDER], more=[_PUBLIC, _TOPIC], stay=True)
_SKIPPED = 20


def welcome(ctx: ViewContext) -> Panel:
    return Panel(parts=[_ADD])


def notes(ctx: ViewContext) -> Panel:
    folders, pager = ctx.paged(ctx.memory.folders(), 10)
    rows = []
    for folder in folders:
        path, name = str(folder.path), folder.path.name
        opens = f"Let published writing name and quote the notes in “{name}”?"
        forgets = (
            f"Forget “{name}”? Its text is erased from the index and from past conversations, "
            "and its cards are put away. Your files are not touched."
        )
        turn = Form(
            "ingest",
            "Make private" if folder.public else "Make public",
            {"paths": [path], "public": not folder.public},
            stay=True,
            quiet=True,
            confirm="" if folder.public else opens,
        )
        forget = Form("ingest", "Forget", {"forget": path}, stay=True, quiet=True, confirm=forgets)
        controls = [*[turn] * (not folder.missing), forget]
        rows.append((folder, path if ctx.local else "", controls if ctx.local else []))
    listed = Template(Path(__file__).with_name("folders.html"), {"rows": rows})
    behind = any(each.changed for each in folders) or bool(ctx.memory.unembedded())
    again = Form("ingest", "Read them again", stay=True, quiet=not behind)
    empty = "None yet. Add the folder that holds your notes, in Markdown, PDF, Word or the like."
    mine = Panel("Your folders", [listed, pager, again] if rows else [empty])
    return Panel(parts=[mine, Panel("Add a folder", [_ADD])])


def outcome(ctx: ViewContext) -> Panel | None:
    done, asked = IngestDecision.model_validate(ctx.decision), ctx.request
    if done.status != "done" or done.voice or asked.get("list_folders"):
        return None
    if asked.get("forget"):
        return Panel(parts=[f"Forgot {counted(done.removed, 'note')}. No file was touched."])
    now = {True: "These notes are public.", False: "These notes are not public.", None: ""}
    shown = done.model_copy(update={"skipped": done.skipped[:_SKIPPED]}).show()
    rest = len(done.skipped) - _SKIPPED
    lines = [now[asked.get("public")], shown, f"{rest} more were skipped." * (rest > 0)]
    onward = [Link("Search them", "/board/views/search")] * bool(done.added)
    return Panel(parts=["\n".join(filter(None, lines)), *onward])
