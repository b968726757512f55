"""One way to use a verb: plainly, or with the flags that head some of its examples."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from organism import Argument, FacultyContext

_ARTICLE = "article"


class Use(NamedTuple):
    verb: str
    flags: str = ""
    """Such as `--revise --instructions=*`."""

    @classmethod
    def of(cls, label: str) -> "Use":
        verb, _, flags = label.partition(" ")
        return cls(verb, flags)

    @property
    def label(self) -> str:
        return f"{self.verb} {self.flags}".strip()

    @property
    def values(self) -> dict[str, str]:
        """By argument name: what follows its `=`, if anything does."""
        found = re.findall(r"--([\w-]+)(?:=(\S+))?", self.flags)
        return {name.replace("-", "_"): value for name, value in found}


class Slot(NamedTuple):
    """An argument that names a thing."""

    argument: Argument
    kind: str
    needed: bool


def claimed(ctx: FacultyContext, verb: str) -> set[str]:
    """The arguments that head examples of the verb's agent."""
    agent = ctx.verbs.get(ctx.verbs.get(verb).agent)
    return {name for flags in agent.uses for name in Use(agent.name, flags).values}


def takes_words(argument: Argument) -> bool:
    return argument.kind == "text" and not argument.refers and argument.spelling[0] != "-"


def slots(ctx: FacultyContext, use: Use) -> Iterator[Slot]:
    """A flag that heads some examples belongs to that use alone, and is needed there."""
    others = claimed(ctx, use.verb)
    for each in ctx.verbs.arguments(use.verb):
        positional = not each.spelling.startswith("-")
        # A file that an agent declares nothing about may be a saved article.
        file = positional and each.kind == "path" and not each.many
        if not (kind := each.refers or (_ARTICLE if file else "")):
            continue
        if each.name in use.values or each.required:
            yield Slot(each, kind, needed=True)
        elif each.name not in others and (positional or not use.flags):
            yield Slot(each, kind, each.needed)


def starts_anew(ctx: FacultyContext, use: Use, kind: str) -> bool:
    """Whether it makes something out of the sentence's words, and has no place for this thing."""
    arguments = ctx.verbs.arguments(use.verb)
    words = any(map(takes_words, arguments))
    handles_things = any(each.refers for each in arguments)
    takes_it = any(slot.kind == kind for slot in slots(ctx, use))
    return words and handles_things and not takes_it and not use.flags
