"""A verb's arguments from a sentence, by rules that go by each argument's kind and name."""

import re
from collections.abc import Iterable
from typing import Any

from organism import Argument, FacultyContext
from organism.text.analysis import words

from . import mentions
from .uses import Use

_CONSENT = {"accept", "approve", "autonomy", "confirm", "force", "overwrite", "yes"}
# Other ways to say an argument's name, or one of its choices.
_SAID_AS = {
    "web": r"(?:the|with) (?:web|internet)(?! \w{5})|online|web (?:research|sources|search)",
    "here": r"(?:this|the current) (?:folder|directory)",
    "due": r"due|overdue",
    "topics": r"topics|subjects",
    "public": r"(?<!not )(?:as|are|them) public",
    "list_folders": r"(?:which|what|list) (?:\w+ ){0,2}folders",
    "forget": r"forget|remove|unindex|drop|erase|delete|stop \w+ing",
    "post": r"linked ?in|social|(?<!blog )post",
    "article": r"article|blog post|essay",
    "docs": r"docs|how-to|guide|tutorial",
    "site": r"(?:web ?)?site",
    "devto": r"dev\.?to",
    "linkedin": r"linked ?in",
    "git": r"git(?:hub)?|pull request|pr",
}
_INSTRUCTIONS = re.compile(
    r"\b(?:keep|make) it [^.;]+|\b(?:in |under |about |around )?\d+[ -](?:words?|paragraphs?)\b"
    r"|\bfor (?:beginners|experts|kids|children)\b|\bin an? \w+ tone\b",
    re.IGNORECASE,
)


def is_consent(name: str) -> bool:
    """Whether the argument answers a question in advance, which no guess may do."""
    return bool(_CONSENT & {*name.split("_")})


def for_a_use(
    ctx: FacultyContext, use: Use, arguments: dict[str, Argument], text: str
) -> dict[str, Any]:
    """Its own flags and the verb's file, and nothing else."""
    wanted = [a for a in arguments.values() if a.name in use.values or a.spelling[0] != "-"]
    found = mentions.paths(text, loosely=False)
    values = _place(found, [each for each in wanted if each.kind == "path"], "")
    for path in found:
        text = text.replace(path, "it")
    for name, given in use.values.items():
        if (each := arguments.get(name)) and not each.refers and each.kind != "path":
            said = each.kind == "switch" or _flag(ctx, name, each.kind, each.choices, text)
            values[name] = text if given == "*" else given or said
    return {name: value for name, value in values.items() if value}


def plainly(
    ctx: FacultyContext, verb: str, arguments: dict[str, Argument], whole: str, text: str
) -> dict[str, Any]:
    """`text` has "it" in place of a thing that the `whole` sentence names."""
    places = [each for each in arguments.values() if not each.spelling.startswith("-")]
    main = places[0] if places else arguments.get("say")
    takes_file = bool(main and main.kind == "path")
    values: dict[str, Any] = {}

    if verb == "prm":
        arguments.pop("to", None)  # A merge goes where its delivery went.

    if "repo" in arguments and main and mentions.is_the_idea(whole):
        # "Fix POST in src/app.py" is all task: it names neither a type nor a repository.
        if (folder := mentions.folder(whole)) and folder.startswith(("~", "/", ".")):
            whole = re.sub(rf"\s+(?:in|to|for|at) {re.escape(folder)}", "", whole)
        return {main.name: whole.removeprefix(f"{verb} "), "repo": folder}
    slots = [each for each in arguments.values() if each.kind == "path"]
    found = mentions.paths(text, loosely=takes_file) if slots else []
    rest = mentions.without(text, found)
    if takes_file and main and main.many and not found and _says("here", text):
        found = ["."]
    values |= _place(found, slots, rest)
    if "forget" in arguments and not found and _says("forget", text.split()[0]):
        # Left unsaid, this would be a refresh that looks like success.
        return {"forget": mentions.subject(rest, orders(ctx, Use(verb))) or "."}

    if "instructions" in arguments and (wishes := _INSTRUCTIONS.findall(rest)):
        values["instructions"] = "; ".join(wishes)
        rest = mentions.without(rest, wishes)
    subject = mentions.subject(rest, orders(ctx, Use(verb)))
    # What the piece is about must not set a flag: "an article on the post office" is no post.
    is_topic = not takes_file and f" {subject}" in rest and _is_topic(rest, subject)
    frame = rest.replace(subject, " ") if is_topic else rest
    for name, argument in arguments.items():
        if argument is main or name in values or argument.refers:
            continue
        if value := _flag(ctx, name, argument.kind, [] if takes_file else argument.choices, frame):
            values[name] = value
    if "folder" in values and "to" in arguments:
        values["to"] = "folder"

    if not main or main.name in values or takes_file or main.refers:
        return values
    if main.choices or "brain.toml" in main.help:
        subject = _first(main.choices or ctx.settings.commands, rest) or ""
    elif main.kind == "number":
        subject = next(iter(re.findall(r"\d+(?:\.\d+)?", rest)), "")
    elif main.name == "question":
        subject = mentions.question(text.removeprefix(f"{verb} "))
    elif main.name in ("text", "idea") and not mentions.quoted(rest) and ": " not in rest:
        subject = mentions.idea(rest, orders(ctx, Use(verb)))
    if subject and not values.keys() & {"topics", "subtopics"}:
        values[main.name] = subject
    return values


def _place(paths: list[str], slots: list[Argument], text: str) -> dict[str, Any]:
    """A flag that the sentence names takes a path first, then the positional argument."""
    named = [each for each in slots if _says(each.name, text)]
    plain = [each for each in slots if not each.spelling.startswith("-")]
    order = [*named, *plain, *(each for each in slots if each.name != "forget")]
    values: dict[str, Any] = {}
    for path in paths:
        fitting = order
        if any(each.name == "folder" for each in slots):
            is_file = bool(re.search(r"\.\w+$", path))
            fitting = [each for each in order if (each.name == "folder") != is_file]
        if slot := next((each for each in fitting if each.many or each.name not in values), None):
            values[slot.name] = [*values.get(slot.name, []), path] if slot.many else path
    return values


def _flag(ctx: FacultyContext, name: str, kind: str, choices: list[str], text: str) -> Any:
    label = re.escape(name.replace("_", " "))
    if kind == "switch":
        return _says(name, text) and not re.search(rf"\b(?:no|not|without|don't)\b.*{label}", text)
    if name == "to":
        named = _first([*ctx.settings.targets, "linkedin", "devto", "git", "site", "folder"], text)
        return named or (ctx.settings.publish.target if _says("blog", text) else None)
    if name == "until":
        return next((each for each in choices if _says(f"until the {each}", text)), None)
    if choices:
        # The last is what is wanted of the others: "turn my article into a post".
        wanted = re.split(r"\binto\b", text)[-1]
        return _first(choices, wanted)
    patterns = {
        "k": r"\b(?:top|best|first) (\d+)",
        "profile": r"\b(?:in|with|using|against) the (?!same|usual)([\w-]+) (?:voice|profile)",
        "subtopics": r"\bsub-?topics (?:\w+ ){0,3}?(?:of|in|under|for) ([^?.]+)",
    }
    general = rf"\b{label}(?: of)? #?(\d+)" if kind == "number" else rf'\b{label}:? "([^"]+)"'
    found = re.search(patterns.get(name, general), text, re.IGNORECASE)
    return found[1] if found and kind != "path" else None


def _is_topic(text: str, subject: str) -> bool:
    return bool(re.search(rf"""(?:\b(?:about|on|regarding) |: |["“']){re.escape(subject)}""", text))


def _says(name: str, text: str) -> bool:
    pattern = _SAID_AS.get(name, re.escape(name.replace("_", " ")))
    return bool(re.search(rf"(?<![\w-])(?:{pattern})\b", text, re.IGNORECASE))


def _first(names: Iterable[str], text: str) -> str | None:
    return next((name for name in names if _says(name, text)), None)


def orders(ctx: FacultyContext, use: Use) -> set[str]:
    """The words that its examples open with: they ask for the verb, and are no subject."""
    verb = ctx.verbs.get(use.verb)
    known = (verb.summary, *verb.examples, *verb.uses.get(use.flags, ()))
    openings = (each.lower().split()[:1] for each in known)
    return {*words(use.verb), *(word for opening in openings for word in opening)} - {"how", "why"}
