"""List the tasks, take a pasted draft, and edit a stage file or an article that has not changed."""

import re
import threading
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import Field

from organism.disk import locks
from organism.disk.files import read_text, write_atomic, write_keeping
from organism.doors.http import file_ids, wire
from organism.doors.http.locality import is_local
from organism.doors.http.service import Service
from organism.doors.http.wire import Fields, Refusal
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.text import frontmatter


class Edit(wire.Body):
    text: str
    version: str = Field(description="That of the text which you edited")


class Paste(wire.Body):
    text: str = Field(description="Markdown, or plain text")


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["files"])
    editing, takes_an_edit = threading.Lock(), wire.takes(Edit.model_json_schema())

    def shown(text: str) -> Response:
        return service.reply({"text": text, "version": _version(text)})

    def edited(
        brain: Brain, file: Path, edit: Edit, local: bool, write: Callable[[str], object]
    ) -> Response:
        before = read_text(file)
        if edit.version != _version(before):
            cause = f"{file.name} has changed since you read it, so nothing was saved."
            raise Refusal(409, cause, "Read it again, and make your edit on that.")
        # The caller saw names for this machine's paths. An untouched line gets its own back.
        scrubber = service.scrubbers()
        own = {scrubber.text(line): line for line in before.split("\n")}
        lines = edit.text.replace("\r\n", "\n").split("\n")
        text = "\n".join(own.get(line, line) for line in lines)
        _vet(brain, file, before, text, local)
        write(text)
        return shown(read_text(file))

    @routes.get("/tasks", summary="Every task, with its files")
    def list_tasks() -> Response:
        with service.brains() as brain:
            tasks = [
                task.model_dump(mode="json", exclude={"folder"})
                | {"files": sorted(file.name for file in task.folder.glob("*.md"))}
                for task in brain.views.mind.tasks()
                if file_ids.is_open(brain.workspace, task.folder / "task.md")
            ]
        return service.reply({"tasks": tasks})

    @routes.get("/tasks/{task}/files/{name:path}", summary="A task's file, with its version")
    def get_file(task: str, name: str) -> Response:
        with service.brains() as brain:
            return shown(read_text(_of_a_task(brain, task, name)))

    @routes.put(
        "/tasks/{task}/files/{name:path}",
        summary="Edit a stage file. The earlier text is kept",
        openapi_extra=takes_an_edit,
    )
    def put_file(task: str, name: str, fields: Fields, request: Request) -> Response:
        edit = wire.read(Edit, fields)
        with editing, service.brains() as brain:
            file, mind = _of_a_task(brain, task, name), brain.organs.mind
            if not file_ids.is_editable(brain, task, name):
                mend = f"Edit one of: {', '.join(brain.registry.stage_files)}."
                raise Refusal(403, f"{name} is a record.", mend)
            return edited(
                brain, file, edit, is_local(request), lambda text: mind.write(task, name, text)
            )

    @routes.get("/articles/{name}", summary="A saved article, with its version")
    def get_article(name: str) -> Response:
        with service.brains() as brain:
            return shown(read_text(_article(brain, name)))

    @routes.put(
        "/articles/{name}",
        summary="Edit a saved article. The earlier text is kept",
        openapi_extra=takes_an_edit,
    )
    def put_article(name: str, fields: Fields, request: Request) -> Response:
        edit = wire.read(Edit, fields)
        with editing, service.brains() as brain:
            file, earlier = _article(brain, name), brain.workspace.articles / ".earlier"
            with locks.hold(brain.workspace.locks / "articles.lock", patience=30):
                return edited(
                    brain, file, edit, is_local(request), lambda t: write_keeping(file, t, earlier)
                )

    @routes.post(
        "/pasted",
        summary="Keep a text as a file, whose id a path field takes",
        status_code=201,
        openapi_extra=wire.takes(Paste.model_json_schema()),
    )
    def paste(fields: Fields, request: Request) -> Response:
        text = wire.read(Paste, fields).text.removeprefix("\ufeff").replace("\r\n", "\n")
        if not (body := frontmatter.split(text)[1].strip()):
            raise InputError("There is no text.", "Paste some.")
        with service.brains() as brain:
            # Whoever reads it may take the file's name for its title.
            name = " ".join(re.findall(r"\w+", body.partition("\n")[0])[:8])[:50].strip() or "Draft"
            file = file_ids.pasted(brain.workspace) / _version(text) / f"{name}.md"
            _vet(brain, file, "", text, is_local(request))
            write_atomic(file, text.rstrip("\n") + "\n")
            return service.reply({"id": brain.views.mind.refer(file)}, 201)

    return routes


def _of_a_task(brain: Brain, task: str, name: str) -> Path:
    try:
        return file_ids.FileIds(brain.workspace, brain.views.mind).locate(f"task:{task}/{name}")
    except ValueError:
        cause = f"There is no task {task!r} with a Markdown file {name!r}."
        raise Refusal(404, cause, "GET /tasks lists them.") from None


def _article(brain: Brain, name: str) -> Path:
    try:
        ids = file_ids.FileIds(brain.workspace, brain.views.mind)
        return ids.locate(f"workspace:articles/{name}")
    except ValueError:
        raise Refusal(404, f"There is no article {name!r}.", "Give its file's name.") from None


def _vet(brain: Brain, file: Path, before: str, text: str, local: bool) -> None:
    """A run on this machine may publish this text, and that reads any picture it names."""
    if "\0" in text:
        raise InputError("The text holds a NUL character.", "Remove it.")
    had = {*file_ids.outside_pictures(brain.workspace, before, file)}
    for address in () if local else file_ids.outside_pictures(brain.workspace, text, file):
        if address not in had:
            cause = f"{address} is a picture outside the workspace, so nothing was saved."
            raise InputError(cause, "Show one from the workspace, or from the web.")


def _version(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
