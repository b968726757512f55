"""JSON in and out: a request's body, a reply, and a refusal with its status."""

import json
from typing import Annotated, Any, NoReturn, TypeVar

from fastapi import Depends, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, ValidationError

from organism.errors import BrainError, InputError
from organism.record import explain

M = TypeVar("M", bound=BaseModel)


class Refusal(BrainError):
    def __init__(self, status: int, cause: str, mend: str = "") -> None:
        super().__init__(cause, mend)
        self.status = status


class Body(BaseModel):
    """The body of a route that is not a verb."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # ASCII: a client may decode each chunk on its own, and would split a character.
        return json.dumps(content, separators=(",", ":")).encode()


async def _fields(request: Request) -> dict[str, Any]:
    """An empty body has no fields, whatever its Content-Type says."""
    body = await request.body()
    try:
        fields = json.loads(body, parse_constant=_no_number) if body.strip() else {}
        json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair cannot be stored.
    except (ValueError, RecursionError):
        raise InputError("The body is not valid JSON.", "Send one JSON object, in UTF-8.") from None
    if not isinstance(fields, dict):
        raise InputError("The body is not a JSON object.", "Send the fields within { and }.")
    return fields


Fields = Annotated[dict[str, Any], Depends(_fields)]


def read(form: type[M], fields: dict[str, Any], context: object = None) -> M:
    try:
        return form.model_validate(fields, context=context)
    except ValidationError as error:
        raise InputError(explain(error), "/openapi.json describes the fields.") from error


def takes(schema: dict[str, Any]) -> dict[str, Any]:
    """An OpenAPI operation's body, which FastAPI cannot see behind `Fields`."""
    content = {"application/json": {"schema": schema}}
    return {"requestBody": {"required": bool(schema.get("required")), "content": content}}


def _no_number(name: str) -> NoReturn:
    raise ValueError(name)
