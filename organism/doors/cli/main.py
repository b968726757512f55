"""Find the command that the first word names, and turn whatever goes wrong into an exit code.

`brain --help` ends here, so this module imports neither typer nor pydantic.
"""

import atexit
import gc
import os
import shlex
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from organism.doors.cli import output
from organism.errors import InputError
from organism.kernel.entries import did_you_mean
from organism.kernel.failure import as_brain_error
from organism.kernel.registry import Registry
from organism.workspace import Workspace

COMMANDS = {
    "init": "Make a workspace",
    "runs": "List runs, or show one with its events and cost",
    "resume": "Go on from a checkpoint or a crash",
    "cancel": "Stop a run that is going on or waiting",
    "backup": "Save the workspace and its runs, threads and cards in one archive",
    "models": "List the models that run on this machine, or fetch them",
    "check": "Validate the registry and the consult graph",
    "test": "Run a file of cases against an agent, and report the share that pass",
    "probe": "Try each live call with your keys, and score the model on a few cases",
    "graph": "Draw the consult graph",
    "new": "Make a working faculty, conductor or pack of your own",
    "install": "Install the skills for Claude Code and Codex",
    "board": "Write the agents and a digest as static pages, with no note text",
    "serve": "Serve the board and the API (REST and SSE)",
    "mcp": "Serve every verb as a tool to an assistant (MCP, on stdio)",
    "acp": "Serve the conversation to an editor (ACP, on stdio)",
}
FLAGS = {
    "--workspace": "Use this workspace, and no other",
    "--json": "Print one JSON object; progress goes to stderr",
    "--no-model": "Work without a language model",
    "--strict": "Exit 1 on YELLOW",
    "--debug": "Show tracebacks",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _tune_process()
    args = list(sys.argv[1:] if argv is None else argv)
    flags = args[: args.index("--")] if "--" in args else args
    output.tolerate_any_encoding()
    try:
        code = _dispatch(args, flags)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        output.failure("Stopped.", as_json="--json" in flags)
        return INTERRUPTED
    except Exception as error:
        told = as_brain_error(error)
        output.failure(told, as_json="--json" in flags, debug="--debug" in flags)
        return told.exit_code


def _tune_process() -> None:
    # Imports make many objects and little garbage, and none needs collecting at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Otherwise importing numpy leaves a thread spinning on every core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def _dispatch(args: list[str], flags: list[str]) -> int:
    if args == ["--version"]:
        from importlib.metadata import version

        output.say(f"organism-brain {version('organism-brain')}")
        return 0
    workspace = Workspace.find(_named_workspace(flags))
    registry = Registry.load(workspace)
    word, rest = _split(args)
    if word == "help":
        word, rest = _split([*rest, "--help"])
    if word != "check":
        for problem in registry.problems:
            # A verb that was left out says so itself, unless another holds its name.
            if problem.agent != word or word in (*registry.agents, *registry.compositions):
                output.notice(f"Left out: {problem}")
    bare = word is None
    if bare and output.person_present() and sys.stdout.isatty() and not {"--help", "-h"} & {*rest}:
        word = registry.role("conversation")
    if word is None:
        output.say(_help(registry))
        return 0

    from organism.doors.cli.invocation import Invocation

    invocation = Invocation(word, workspace, registry, bare)
    # A command that is not reserved gives way: a user's agent may have had its name first.
    if word in COMMANDS and word not in (*registry.agents, *registry.compositions):
        command = getattr(import_module("organism.doors.cli.commands"), word)
        return invocation.parse(command, rest, COMMANDS[word])
    known = [*registry.agents, *registry.compositions, *registry.off]
    known += [problem.agent for problem in registry.problems]
    if word not in known:
        hint = did_you_mean(word, [*known, *COMMANDS])
        if " " in word.strip():
            hint = f"For plain words, use: brain route {shlex.quote(word)}"
        raise InputError(f"`{word}` is not a command.", hint or "`brain --help` lists them.")

    from organism.doors.cli.verbs import run_verb

    return run_verb(invocation, rest)


def _split(args: list[str]) -> tuple[str | None, list[str]]:
    """The command's word, and the other arguments. Shared flags may come before it."""
    for index, arg in enumerate(args):
        if index and args[index - 1] == "--workspace":
            continue
        if not arg.startswith("-"):
            return arg, args[:index] + args[index + 1 :]
        if arg.partition("=")[0] not in (*FLAGS, "--help", "-h"):
            raise InputError(f"{arg} needs a command before it.", "`brain --help` lists them.")
    return None, args


def _named_workspace(flags: list[str]) -> Path | None:
    for index, arg in reversed(list(enumerate(flags))):
        name, equals, value = arg.partition("=")
        if name == "--workspace":
            if not (value := value if equals else "".join(flags[index + 1 : index + 2])):
                raise InputError("--workspace needs a folder.", "Name one, or leave the flag out.")
            return Path(value)
    return None


def _help(registry: Registry) -> str:
    tiers = {agent.name: agent.tier for agent in registry.agents.values()}
    verbs = [(a.name, a.summary, a.tier) for a in registry.agents.values()]
    verbs += [
        (c.name, c.summary, tiers.get(c.verb, "conductor")) for c in registry.compositions.values()
    ]
    sections = {
        "Conductors act": {name: text for name, text, tier in verbs if tier == "conductor"},
        "Faculties only read": {name: text for name, text, tier in verbs if tier == "faculty"},
        "Workspace and runs": COMMANDS,
        "Every command takes": FLAGS | {"--help": "Show its arguments and flags"},
    }
    width = max(len(name) for rows in sections.values() for name in rows)
    lines = ["Usage: brain COMMAND [ARGS]...", ""]
    lines += ["Learn from your notes, and write from them with every claim cited."]
    if chat := registry.role("conversation"):
        lines += [f"With no command, in a terminal, it starts the {chat}."]
    for title, rows in sections.items():
        lines += ["", f"{title}:", *(f"  {name:{width}}  {text}" for name, text in rows.items())]
    return "\n".join(lines)
