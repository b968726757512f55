"""The OpenAPI document: the fixed routes, and one for each verb with its own schemas."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import PydanticUserError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from organism.doors.http import file_ids, wire
from organism.doors.http.guard import OPEN
from organism.doors.http.routes.verbs import offered, route_of
from organism.kernel.brain import Brain

_TEXT = {"type": "string"}
_ERROR = {"type": "object", "properties": {"error": _TEXT}, "required": ["error"]}
_ACCEPTED = {
    "type": "object",
    "properties": {"run_id": _TEXT, "status": {"enum": ["queued", "running"]}, "thread_id": _TEXT},
    "required": ["run_id", "status"],
}


def document(app: FastAPI, brain: Brain) -> dict[str, Any]:
    made = get_openapi(title=app.title, version=app.version, routes=app.routes)
    verbs = []
    for verb, form in offered(brain):
        opinion = brain.verbs.request_type(verb.name).result_type
        models: list[tuple[Any, JsonSchemaMode]] = [(form, "validation")]
        models += [(opinion, "serialization")] if verb.tier == "faculty" else []
        try:
            models_json_schema(models)
        except PydanticUserError:  # A field that JSON cannot describe.
            continue
        verbs.append((verb, models))
    references, schemas = models_json_schema(
        [model for _, models in verbs for model in models],
        ref_template="#/components/schemas/{model}",
        schema_generator=_WithIds,
    )
    for verb, (form_key, *opinion_key) in verbs:
        if opinion_key:
            responses = {"200": _response("Its opinion", references[opinion_key[0]])}
        else:
            responses = {"202": _response("The run is stored", _ACCEPTED)}
        operation = {"operationId": verb.name, "summary": verb.summary, "tags": [verb.tier]}
        body = wire.takes(references[form_key])
        made["paths"][route_of(verb)] = {"post": operation | body | {"responses": responses}}
    for path, operations in made["paths"].items():
        for each in operations.values():
            each["responses"].pop("422", None)
            each["responses"]["default"] = _response("The cause, and its mend", _ERROR)
            each |= {"security": []} if path in OPEN else {}
    key = {"type": "apiKey", "in": "header", "name": "X-API-Key"}
    components = {"schemas": schemas.get("$defs", {}), "securitySchemes": {"key": key}}
    return made | {"components": components, "security": [{"key": []}]}


class _WithIds(GenerateJsonSchema):
    def generate_inner(self, schema: Any) -> dict[str, Any]:
        found = super().generate_inner(schema)
        if found.get("format") == "path":
            found = {name: value for name, value in found.items() if name != "format"}
            found |= {"pattern": file_ids.PATTERN, "examples": ["workspace:articles/tides.md"]}
        return found


def _response(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
