"""What an agent wrote for a terminal, as the board says it: a command becomes the page for it."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape

from organism.disk.files import read_text
from organism.doors.http.file_ids import FileIds
from organism.errors import BrainError, InputError
from organism.kernel.brain import Brain
from organism.organs.mind.protocol import Task
from organism.text import frontmatter

_WORD = r"(?:'[^'\n]*'|\"[^\"\n]*\"|[^\s'\"]*[^\s'\".,;])"
# Without backticks, only words that no sentence has belong to a command: "brain research" is prose.
_ARGUMENT = rf" --[a-z-]+(?: (?!--){_WORD})?| (?=[A-Z]{{2}}|['\"]|\S*[\d/]){_WORD}"
_PIECE = re.compile(
    r"(?P<quoted>“[^”\n]*”)"
    r"|(?P<run>\b[Rr]un )?`brain (?P<command>[^`\n]+)`"
    r"|(?:(?P<bare_run>\b[Rr]un )|(?<=: )|(?<=use )|(?<=with )|(?<=See ))"
    rf"brain (?P<bare>[a-z-]+(?:{_ARGUMENT})*)(?=[.,;]|$)"
    r"|`(?P<span>[^`\n]+)`"
    r"|(?<![\w-])(?P<flag>--[a-z][a-z-]*)(?: [A-Z]{2,}\b)?"
    r"|(?<![\w/])(?P<place>(?:task:|workspace:|/site/)[^\s`]*[^\s`.,;:)])",
    re.MULTILINE,
)
# These speak to a programmer, or tell one verdict from another for the kernel.
_UNSAID = re.compile(
    r" ?(?:See `brain [^`]*--help`|/openapi\.json describes the fields|GET /\w+ lists them)\."
    r"| \(verdict [0-9a-f]{12}\)"
)
_LINK = Markup('<a href="{}">{}</a>')


def file_address(reference: str) -> str:
    return f"/board/file?{urlencode({'id': reference})}"


def task_of(brain: Brain, name: str) -> Task | None:
    """By its id, by one of its files, or by an article that names it."""
    mind = brain.views.mind
    with suppress(InputError, ValueError):
        if name.startswith("workspace:"):
            text = read_text(FileIds(brain.workspace, mind).locate(name))
            name = str(frontmatter.split(text)[0].get("task", ""))
        return mind.task(name.removeprefix("task:").partition("/")[0])
    return None


class Wording:
    def __init__(self, brain: Brain, hide: Callable[[str], str]) -> None:
        self._brain, self._hide = brain, hide
        self._flags: dict[str, str] = {}

    def speak_for(self, agents: Iterable[str]) -> None:
        """These agents' flags are then called as their forms call them."""
        for agent in agents:
            with suppress(BrainError):
                arguments = self._brain.verbs.arguments(agent)
                self._flags |= {each.spelling: label(each.name) for each in arguments}

    def __call__(self, text: str, options: dict[str, str] | None = None) -> Markup:
        """`options` are the labels of a question's answers, which it may name in backticks."""
        text = _UNSAID.sub("", self._hide(str(text)))
        return _pieced(text, lambda found: self._piece(found, options or {}))

    def command(self, command: str) -> Markup | None:
        """A link to where the board does what `brain COMMAND` would."""
        verb, *words = _split(command)
        registry = self._brain.registry
        if verb in ("resume", "cancel") and words:
            return _LINK.format(f"/board/runs/{quote(words[0], safe='')}", "the run’s page")
        if verb in ("runs", "resume"):
            return _LINK.format("/board/runs", "the Runs page")
        if verb not in registry.agents and verb not in registry.compositions:
            return None
        if task := next(filter(None, (task_of(self._brain, word) for word in words)), None):
            return _LINK.format(f"/board/tasks/{quote(task.id)}", "the task’s page")
        for view in registry.hooks("views").values():
            if verb in view.options["verbs"] and view.options["on"] == "page":
                return _LINK.format(f"/board/views/{view.name}", f"the {label(view.name)} page")
            if verb in view.options["verbs"] and view.options["on"] == "tasks":
                return _LINK.format("/board/tasks", "the Tasks page")
        return _LINK.format(f"/board/agents/{verb}", f"the form for {verb}")

    def request(self, words: Sequence[str]) -> str | None:
        """A command that is put to the person, with its fields by name."""
        with suppress(BrainError, ValueError):
            verb, *args = words
            values = self._brain.verbs.values(verb, args).items()
            shown = [
                label(name).lower() + ("" if each is True else f" “{_joined(each)}”")
                for name, each in values
            ]
            said = f"{label(verb)}: {', '.join(shown)}" if shown else label(verb)
            return self._hide(said).replace("“workspace:", "“")
        return None

    def prose(self, text: str) -> Markup:
        """A reply may quote a note, so only its code and its files' names are touched."""
        return _pieced(text, lambda f: self._piece(f, {}) if f["place"] or f["span"] else f[0])

    def line(self, line: str, options: dict[str, str] | None = None) -> Markup:
        said = line.startswith("brain ") and self.request(_split(line)[1:])
        return Markup("<b>{}</b>").format(said) if said else self(line, options)

    def _piece(self, found: re.Match[str], options: dict[str, str]) -> Markup:
        if command := found["command"] or found["bare"]:
            run = found["run"] or found["bare_run"] or ""
            if link := self.command(command):
                return {"Run ": "Use ", "run ": "use "}.get(run, "") + link
            if found["command"]:
                return Markup("{}<code>brain {}</code>").format(run, command)
        elif code := found["span"]:
            if known := options.get(code) or self._flags.get(code):
                return escape(f"“{known}”")
            return Markup("<code>{}</code>").format(code)
        elif found["flag"] in self._flags:
            return escape(f"“{self._flags[found['flag']]}”")
        elif place := found["place"]:
            return _place(place)
        return escape(found[0])


def label(name: str) -> str:
    return re.sub("[_-]", " ", name).strip().capitalize()


def _pieced(text: str, shown: Callable[[re.Match[str]], str]) -> Markup:
    pieces, end = [], 0
    for found in _PIECE.finditer(text):
        pieces += [text[end : found.start()], shown(found)]
        end = found.end()
    return Markup("").join([*pieces, text[end:]])  # It escapes all that is not markup yet.


def _place(place: str) -> Markup:
    kind, _, path = place.partition(":")
    if place.startswith("/site/"):
        return _LINK.format(place, place)
    if path.endswith(".md") and (kind == "task" or path.startswith("articles/")):
        return _LINK.format(file_address(place), path.partition("/")[2])
    if kind == "task" and "/" not in path:
        return _LINK.format(f"/board/tasks/{quote(path)}", "its task")
    return escape(path)


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command) or [""]
    except ValueError:
        return command.split() or [""]


def _joined(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
