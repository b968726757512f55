"""A request's fields as command-line arguments and flags."""

from collections.abc import Iterator, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from organism.errors import InputError, RuleError
from organism.kernel.contract import Flag, Internal, Positional, Refers, Request
from organism.record import Record, explain

_KINDS: dict[Any, Literal["path", "number", "switch"]] = {
    Path: "path",
    int: "number",
    float: "number",
    bool: "switch",
}
_TAKEN = ("--workspace", "--json", "--no-model", "--strict", "--debug", "--auto", "--batch")
_TAKEN_BY_HELP = ("--help", "-h")


class Argument(Record):
    """One field of a verb's request, as it is typed."""

    name: str
    spelling: str
    """A flag such as `--format`, or for a positional argument a name such as `TOPIC`."""
    kind: Literal["text", "path", "number", "switch"]
    choices: list[str]
    many: bool
    required: bool
    help: str
    refers: str = ""
    """The kind of thing that it names."""
    needed: bool = False


def describe(request: type[Request[Any]]) -> Iterator[Argument]:
    for name, field in request.model_fields.items():
        if Internal not in field.metadata:
            kind = _bare(field.annotation)
            many = get_origin(kind) in (list, set)
            kind = _bare(get_args(kind)[0]) if many else kind
            refers = next((m for m in field.metadata if isinstance(m, Refers)), Refers(""))
            yield Argument(
                name=field.alias or name,
                spelling=_spelling(name, field),
                kind=_KINDS.get(kind, "text"),
                choices=[*map(str, get_args(kind))] if get_origin(kind) is Literal else [],
                many=many,
                required=field.is_required(),
                help=_help(field),
                refers=refers.kind,
                needed=refers.needed,
            )


def parameter(name: str, kind: Any, how: object, default: object = None) -> Parameter:
    annotation = Annotated[kind, how]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def parse(
    word: str, parameters: Sequence[Parameter], args: Sequence[str], summary: str | None = None
) -> dict[str, Any] | None:
    """Each parameter's value. Given a summary, `--help` prints the help and gives None."""
    found: list[dict[str, Any]] = []

    def collect(**values: Any) -> None:
        found.append(values)

    vars(collect)["__signature__"] = Signature(parameters)
    collect.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    helps = [] if summary is None else [*_TAKEN_BY_HELP]
    settings = {"help_option_names": helps, "max_content_width": 100}
    app.command(help=summary, context_settings=settings)(collect)
    try:
        typer.main.get_command(app).main([*args], f"brain {word}", standalone_mode=False)
    except typer.TyperException as error:
        cause = error.format_message().rstrip(".")
        quote = "Put words that belong together in quotes. " * ("extra argument" in cause)
        raise InputError(f"{cause}.", f"{quote}See `brain {word} --help`.") from error
    return found[0] if found else None


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, [])}


def parameters(agent: str, request: type[Request[Any]]) -> Iterator[Parameter]:
    """All optional and untyped to typer: the request does the validating, for every door."""
    for name, field in request.model_fields.items():
        if Internal in field.metadata:
            continue
        kind = _bare(field.annotation)
        many = get_origin(kind) in (list, set)
        typed = list[str] | None if many else str | None
        spelling, text = _spelling(name, field), _help(field)
        if {spelling, f"--{name.replace('_', '-')}"} & {*_TAKEN, *_TAKEN_BY_HELP}:
            cause = f"{agent}'s request has a field `{name}`, whose flag every command has."
            raise RuleError(agent, "agent-layout", cause, "Rename the field.")
        if Positional in field.metadata:
            yield parameter(name, typed, typer.Argument(metavar=spelling, help=text))
        elif kind is bool:
            both = spelling if field.default is False else f"{spelling}/--no-{spelling[2:]}"
            yield parameter(name, bool | None, typer.Option(both, help=text, show_default=False))
        else:
            metavar = _metavar(_bare(get_args(kind)[0]) if many else kind)
            yield parameter(name, typed, typer.Option(spelling, help=text, metavar=metavar))


def build(request: type[Request[Any]], values: dict[str, Any], word: str) -> Request[Any]:
    try:
        return request.model_validate(values)
    except ValidationError as error:
        raise InputError(explain(error, _names(request)), f"See `brain {word} --help`.") from error


def check(request: type[Request[Any]], values: dict[str, Any]) -> None:
    """Refuse a bad value among some of a request's fields. The user may yet give the others."""
    try:
        request.model_validate(values)
    except ValidationError as error:
        names = _names(request)
        given = {names[name] for name in values}
        for found in error.errors():
            if found["loc"] and (flag := names.get(str(found["loc"][0]))) in given:
                raise InputError(f"{flag}: {found['msg']}.") from error


def _names(request: type[Request[Any]]) -> dict[str, str]:
    known = request.model_fields.items()
    return {key: _spelling(n, f) for n, f in known for key in (n, f.alias or n)}


def _spelling(name: str, field: FieldInfo) -> str:
    if Positional in field.metadata:
        return name.upper()
    own = (mark.name for mark in field.metadata if isinstance(mark, Flag))
    return next(own, "--" + (field.alias or name).replace("_", "-"))


def _help(field: FieldInfo) -> str:
    plain = type(field.default) in (str, int, float) and field.default != ""
    return (field.description or "") + (f" [default: {field.default}]" if plain else "")


def _bare(kind: Any) -> Any:
    """The type without its `| None` and its annotations."""
    if get_origin(kind) in (Annotated, Union, UnionType):
        return _bare(next(each for each in get_args(kind) if each is not type(None)))
    return kind


def _metavar(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "|".join(map(str, get_args(kind)))
    return {int: "N", float: "NUMBER", Path: "PATH"}.get(kind, "TEXT")
