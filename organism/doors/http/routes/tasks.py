"""List the tasks, read their Markdown, and edit a stage file unless it has changed meanwhile."""

import threading
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Response
from pydantic import Field

from organism.disk.files import read_text
from organism.doors.http import file_ids, wire
from organism.doors.http.service import Service
from organism.doors.http.wire import Fields, Refusal
from organism.errors import InputError
from organism.kernel.brain import Brain


class Edit(wire.Body):
    text: str
    version: str = Field(description="That of the text which you edited")


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/tasks", tags=["tasks"])
    editing = threading.Lock()

    @routes.get("", summary="Every task, with its files")
    def list_tasks() -> Response:
        with service.brains() as brain:
            tasks = [
                task.model_dump(mode="json", exclude={"folder"})
                | {"files": sorted(file.name for file in task.folder.glob("*.md"))}
                for task in brain.views.mind.tasks()
                if file_ids.is_open(brain.workspace, task.folder / "task.md")
            ]
        return service.reply({"tasks": tasks})

    @routes.get("/{task}/files/{name:path}", summary="A task's file, with its version")
    def get_file(task: str, name: str) -> Response:
        with service.brains() as brain:
            text = read_text(_file(brain, task, name))
        return service.reply({"text": text, "version": _version(text)})

    @routes.put(
        "/{task}/files/{name:path}",
        summary="Edit a stage file. The earlier text is kept",
        openapi_extra=wire.takes(Edit.model_json_schema()),
    )
    def put_file(task: str, name: str, fields: Fields) -> Response:
        edit = wire.read(Edit, fields)
        with editing, service.brains() as brain:
            file = _file(brain, task, name)
            before = read_text(file)
            if name not in (editable := brain.registry.stage_files):
                raise Refusal(403, f"{name} is a record.", f"Edit one of: {', '.join(editable)}.")
            if "\0" in edit.text:
                raise InputError("The text holds a NUL character.", "Remove it.")
            if edit.version != _version(before):
                cause = f"{name} has changed since you read it, so nothing was saved."
                raise Refusal(409, cause, "Read it again, and make your edit on that.")
            # The caller saw names for this machine's paths. An untouched line gets its own back.
            scrubber = service.scrubbers()
            own = {scrubber.text(line): line for line in before.split("\n")}
            lines = edit.text.replace("\r\n", "\n").split("\n")
            text = "\n".join(own.get(line, line) for line in lines)
            _refuse_new_pictures(brain, file, before, text)
            text = read_text(brain.organs.mind.write(task, name, text))
        return service.reply({"text": text, "version": _version(text)})

    return routes


def _file(brain: Brain, task: str, name: str) -> Path:
    try:
        return file_ids.FileIds(brain.workspace, brain.views.mind).locate(f"task:{task}/{name}")
    except ValueError:
        cause = f"There is no task {task!r} with a Markdown file {name!r}."
        raise Refusal(404, cause, "GET /tasks lists them.") from None


def _refuse_new_pictures(brain: Brain, file: Path, before: str, text: str) -> None:
    """A run of the command line may publish this text, and that reads any picture it names."""
    had = {*file_ids.outside_pictures(brain.workspace, before, file)}
    for address in file_ids.outside_pictures(brain.workspace, text, file):
        if address not in had:
            cause = f"{address} is a picture outside the workspace, so nothing was saved."
            raise InputError(cause, "Show one from the workspace, or from the web.")


def _version(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
