"""Ask for a reply in a given shape, and find that shape in what comes back."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from organism.kernel.model.exchange import Json, Request
from organism.record import explain

T = TypeVar("T", bound=BaseModel)

# The API's limits on all that it is to enforce in one request.
_MOST_STRICT_TOOLS, _MOST_OPTIONAL, _MOST_UNIONS = 20, 24, 16

_OPENING = re.compile(r'\{\s*+["}]|\[\s*+\{')


def shaped(request: Request, schema: type[BaseModel]) -> Request:
    """Local servers ignore the format parameter, so the prompt states the shape too."""
    shape = schema.model_json_schema()
    spelled = json.dumps(shape, ensure_ascii=False, separators=(",", ":"))
    rule = f"Reply with one JSON value and nothing else. It must fit this JSON Schema:\n{spelled}"
    system = f"{request.system}\n\n{rule}".strip()
    return request.model_copy(update={"system": system, "shape": shape})


def parse(text: str, schema: type[T]) -> T:
    """The last JSON value in `text` that fits `schema`, or a `ValueError` that says why not."""
    problem = ""
    for candidate in reversed(_values(text)):
        if _is_the_schema(candidate, schema):
            keys = ", ".join(schema.model_json_schema().get("properties", ()))
            problem = problem or f"It repeats the schema. Give an object with the keys {keys}"
            continue
        try:
            return validated(
                candidate, schema, lambda it: schema.model_validate_json(json.dumps(it))
            )
        except ValidationError as error:
            problem = problem or f"Its JSON does not fit the schema: {explain(error)}"
    raise ValueError(problem or "It holds no JSON object.")


def validated(value: Any, schema: type[T], validate: Callable[[Any], T]) -> T:
    """The API holds a choice to its list, but not to its letter case."""
    try:
        return validate(value)
    except ValidationError:
        shape = schema.model_json_schema()
        return validate(_respelled(value, shape, shape.get("$defs", {})))


def _respelled(value: Any, node: Json, definitions: Json) -> Any:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    for branch in _branches(node):
        value = _respelled(value, branch, definitions)
    if isinstance(value, str):
        choices = node.get("enum", [node.get("const")])
        alike = [it for it in choices if isinstance(it, str) and it.casefold() == value.casefold()]
        return alike[0] if len(alike) == 1 else value
    if isinstance(value, list) and "items" in node:
        return [_respelled(item, node["items"], definitions) for item in value]
    if isinstance(value, dict) and (fields := node.get("properties")):
        return {key: _respelled(it, fields.get(key, {}), definitions) for key, it in value.items()}
    return value


def _branches(node: Json) -> list[Json]:
    return [child for key in ("anyOf", "oneOf", "allOf") for child in node.get(key, [])]


def _is_the_schema(value: object, schema: type[BaseModel]) -> bool:
    """Small models echo it, and it would fit a shape whose every field has a default."""
    described = value.get("properties") if isinstance(value, dict) else None
    if not isinstance(described, dict) or "properties" in schema.model_fields:
        return False
    return bool(described) and described.keys() <= schema.model_fields.keys()


def _values(text: str) -> list[Any]:
    decoder = json.JSONDecoder(strict=False)
    try:
        return [decoder.decode(text)]
    except (ValueError, RecursionError):
        pass
    values, position = [], 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            # Searching on would find an inner object and take a part for the whole.
            raise ValueError(f"Its JSON is broken: {error}.") from error
        values.append(value)
    # A bare {} in the talk around an answer must not win over the answer.
    return [value for value in values if value] or values


def enforceable(*shapes: Json) -> bool:
    """Whether the API can hold one request to these schemas without changing what they mean."""
    if len(shapes) > _MOST_STRICT_TOOLS or not all(map(_is_closed, shapes)):
        return False
    fields = [field for shape in shapes for field in _fields(shape, shape.get("$defs", {}))]
    optional = sum(not required for _, required in fields)
    unions = sum(bool(_branches(it)) or isinstance(it.get("type"), list) for it, _ in fields)
    return optional <= _MOST_OPTIONAL and unions <= _MOST_UNIONS


def _fields(node: Json, definitions: Json) -> Iterator[tuple[Json, bool]]:
    """Each field at any depth, and whether it is required."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    own = node.get("properties", {})
    yield from ((field, name in node.get("required", ())) for name, field in own.items())
    for child in [*own.values(), *_branches(node), *([node["items"]] if "items" in node else [])]:
        yield from _fields(child, definitions)


def _is_closed(shape: Json) -> bool:
    """The API refuses recursion, and closing an open mapping would leave `{}` as its only value."""
    definitions = shape.get("$defs", {})

    def closed(node: Json, within: tuple[str, ...]) -> bool:
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            return name not in within and closed(definitions[name], (*within, name))
        children = _branches(node)
        if node.get("type") == "object":
            if "properties" not in node or node.get("additionalProperties"):
                return False
            children += node["properties"].values()
        elif node.get("type") == "array":
            children.append(node.get("items", {}))
        elif not children:
            return bool(node.keys() & {"type", "enum", "const"})
        return all(closed(child, within) for child in children)

    return closed(shape, ())
