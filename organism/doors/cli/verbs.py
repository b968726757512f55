"""Any agent as a command, derived from its registry entry and its request."""

import json
import sys
from dataclasses import replace
from inspect import Parameter
from typing import Any

import typer

from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.errors import BrainError, InputError, RuleError
from organism.kernel import arguments, hosted, loader
from organism.kernel.contract import Decision, Request, Result
from organism.kernel.entries import Agent, Composition

_AUTO = typer.Option("--auto", help="Pass the checkpoints that the task's autonomy level allows")
_BATCH = typer.Option("--batch", help="Read one JSON request a line; print one opinion a line")
_MAX_LINE_BYTES = 5_000_000


def run_verb(invocation: Invocation, args: list[str]) -> int:
    registry = invocation.registry
    composition = registry.compositions.get(invocation.word)
    agent = registry.agent(composition.verb if composition else invocation.word)
    with output.aside():
        request = loader.request_type(registry, agent)
    parameters = _parameters(agent, request)
    if composition:
        # Last, where a repeated flag wins: that is what makes these arguments fixed.
        end = args.index("--") if "--" in args else len(args)
        args = [*args[:end], *composition.args, *args[end:]]

    def command(_: Invocation, auto: bool = False, batch: bool = False, **values: Any) -> int:
        given = arguments.given(values)
        if batch:
            return _batch(invocation, request, given)
        built = arguments.build(request, given, invocation.word)
        if agent.tier == "faculty":
            return _consult(invocation, built)
        converses = agent.role == "conversation" and values["say"] is None and not invocation.json
        if converses and output.person_present() and sys.stdout.isatty():
            from organism.doors.cli.chat import chat

            return chat(invocation, values["thread"], offer_last=invocation.bare)

        from organism.doors.cli.conducting import conduct

        return conduct(invocation, lambda brain: brain.start(built, auto=auto))

    return invocation.parse(command, args, (composition or agent).summary, parameters)


def check_composition(invocation: Invocation, composition: Composition) -> None:
    """Parse and validate its fixed arguments as a use of it would, and run nothing."""
    agent = invocation.registry.agent(composition.verb)

    def command(_: Invocation, auto: bool = False, batch: bool = False, **values: Any) -> int:
        arguments.check(request, arguments.given(values))
        return 0

    with output.aside():
        request = loader.request_type(invocation.registry, agent)
        try:
            # A copy, since parsing sets the shared flags.
            replace(invocation).parse(command, [*composition.args], "", _parameters(agent, request))
        except InputError as error:
            cause = f"{composition.name}'s `args` do not suit {agent.name}. {error.cause}"
            mend = f"See `brain {agent.name} --help`."
            raise RuleError(composition.name, "typed-contract", cause, mend) from error


def _parameters(agent: Agent, request: type[Request[Any]]) -> list[Parameter]:
    name, option = ("auto", _AUTO) if agent.tier == "conductor" else ("batch", _BATCH)
    return [
        *arguments.parameters(agent.name, request),
        arguments.parameter(name, bool, option, False),
    ]


def exit_code(invocation: Invocation, result: Result) -> int:
    return int(not result.favourable() or (invocation.strict and result.cautious()))


def _consult(invocation: Invocation, request: Request[Any]) -> int:
    with invocation.brain() as brain, output.aside():
        opinion = hosted.consult(brain, request)
    if isinstance(opinion, Decision):
        from organism.doors.cli.conducting import report

        return report(invocation, opinion, resumable=True)
    invocation.show(opinion.model_dump(mode="json", by_alias=True), opinion.show())
    return exit_code(invocation, opinion)


def _batch(invocation: Invocation, request: type[Request[Any]], defaults: dict[str, Any]) -> int:
    """A bad line gets an `error` line, so that answers stay in step with requests."""
    with invocation.brain() as brain:
        while line := _read_line():
            if not line.strip():
                continue
            try:
                built = arguments.build(request, defaults | _object(line), invocation.word)
                with output.aside():
                    opinion = brain.consult(built)
                output.say_json(opinion.model_dump(mode="json", by_alias=True))
            except BrainError as error:
                output.say_json({"error": str(error)})
    return 0


def _read_line() -> bytes:
    """The next line, or just the start of one that is over the limit."""
    line = rest = sys.stdin.buffer.readline(_MAX_LINE_BYTES + 1)
    while rest and not rest.endswith(b"\n"):
        rest = sys.stdin.buffer.readline(_MAX_LINE_BYTES)
    return line


def _object(line: bytes) -> dict[str, Any]:
    mend = "Send one JSON object a line."
    if len(line) > _MAX_LINE_BYTES:
        raise InputError(f"The line is over the limit of {_MAX_LINE_BYTES // 10**6} MB.", mend)
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The line is not JSON: {error}.", mend) from error
    if not isinstance(value, dict):
        raise InputError("The line is not a JSON object.", mend)
    return value
