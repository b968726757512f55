"""A second opinion from the model, of which code checks every part."""

from pathlib import Path
from typing import Any

from pydantic import Field

from organism import BrainError, FacultyContext, InputError, Prompt, Record, render

from .argument_rules import is_consent
from .referents import Referents
from .rescoring import refuse_a_new_start

_PROMPTS = Path(__file__).with_name("prompts")


class Given(Record):
    name: str = Field(description="The argument's name, as listed")
    value: str = Field(description="`true` for a switch")


class Reading(Record):
    verb: str | None = Field(description="One of the listed verbs, or null if none does this")
    arguments: list[Given]


def read(
    ctx: FacultyContext, text: str, names: list[str], things: Referents
) -> tuple[str | None, list[str]]:
    """The verb, which is one of `names`, and its command-line words."""
    allowed = {}
    for name in names:
        try:
            allowed[name] = {a.name: a for a in ctx.verbs.arguments(name) if not is_consent(a.name)}
        except BrainError:
            continue  # A broken agent is not offered.

    def words(reading: Reading) -> list[str]:
        if reading.verb is None:
            return []
        if reading.verb not in allowed:
            raise ValueError(f"{reading.verb!r} is not a listed verb.")
        values: dict[str, Any] = {}
        for given in reading.arguments:
            if not (argument := allowed[reading.verb].get(given.name)):
                raise ValueError(f"{reading.verb} has no argument {given.name!r} to give.")
            if argument.kind == "path" and given.value.casefold() not in text.casefold():
                raise ValueError(f"The request does not name {given.value!r}.")
            if argument.choices and given.value not in argument.choices:
                raise ValueError(f"{given.name} is one of: {', '.join(argument.choices)}.")
            value = given.value == "true" if argument.kind == "switch" else given.value
            values[given.name] = [*values.get(given.name, []), value] if argument.many else value
        refuse_a_new_start(ctx, things, text, reading.verb, values)
        return ctx.verbs.words(reading.verb, values)

    def check(reading: Reading) -> None:
        if (args := words(reading)) and reading.verb:
            try:
                ctx.verbs.request(reading.verb, args)
            except InputError as error:
                raise ValueError(error.cause) from error

    verbs = [(ctx.verbs.get(name), [*each.values()]) for name, each in allowed.items()]
    system = render(_PROMPTS / "verbs.md", verbs=verbs)
    prompt = Prompt(
        system=system, user=render(_PROMPTS / "request.md", text=text), label="intent", effort="low"
    )
    reading = ctx.model.structured(prompt, Reading, check=check)
    return reading.verb, words(reading)
