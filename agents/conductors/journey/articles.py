"""Have an article written, revised or delivered, and tell how that went."""

import shlex
from contextlib import suppress
from pathlib import Path

from organism import ConductorContext, Decision, InputError, read_text
from organism.text import frontmatter

from ..ingest.contract import IngestDecision
from ..publish.contract import PublishDecision, PublishRequest
from ..write.contract import WriteDecision, WriteRequest
from . import choosing
from .place import Action, Errand, Place, Waiting
from .talk import Talk

_NO_INSTRUCTIONS = ("", "no", "none", "nothing", "nope", "no thanks", "no instructions", "default")


def ask_for_instructions(talk: Talk) -> None:
    talk.flourish("article")
    talk.go("instructions")


def write(talk: Talk, instructions: str) -> Action:
    """The instructions are the person's own words, so the persona cannot enter the article."""
    if choosing.key(instructions) in _NO_INSTRUCTIONS:
        instructions = ""
    return Errand(WriteRequest(topic=talk.place.subject[:500], instructions=instructions))


def revise(talk: Talk, change: str) -> Action:
    return Errand(WriteRequest(revise=talk.place.article, instructions=change))


def keep(talk: Talk) -> None:
    talk.say("It stays in your workspace.")
    talk.go("next")


def publish(talk: Talk, *, chosen: bool) -> Action:
    return Errand(PublishRequest(article=talk.place.article, to_default=True), chosen)


def to_folder(talk: Talk, said: str, *, chosen: bool = True) -> Action:
    article = talk.place.article
    if talk.ctx.remote:
        return Errand(PublishRequest(article=article, to="folder", hint=said[:500]), chosen)
    if not (folder := typed_path(talk, said)):
        return None
    # A sentence is a valid name for a folder too, so one that is not there is confirmed first.
    plain = folder.is_dir() or " " not in said or said.startswith(("/", "~", ".", '"', "'"))
    return Errand(PublishRequest(article=article, to="folder", folder=folder), chosen and plain)


def typed_path(talk: Talk, said: str) -> Path | None:
    """A path as typed, or as a terminal quotes one that was dropped on it."""
    try:
        if said.startswith(("'", '"')) or "\\ " in said:
            said = " ".join(shlex.split(said))
        path = Path(said).expanduser().resolve()
        path.exists()  # Raises for a name that is too long.
    except (OSError, RuntimeError, ValueError):
        talk.say("That cannot name a folder.")
        return None
    return path


def task_in_hand(ctx: ConductorContext, place: Place) -> str | None:
    if not place.article or place.step not in ("deliver", "folder", "confirm"):
        return None
    with suppress(InputError):  # It has been moved or deleted.
        task = ctx.mind.task(str(frontmatter.split(read_text(place.article))[0].get("task", "")))
        return task.id if task else None
    return None


def report(talk: Talk, decision: Decision) -> None:
    """Say what a hand-off did, in its own words, and move on."""
    place = talk.place
    if decision.checkpoint:
        talk.go("confirm")
        place.waiting = Waiting(run=decision.run, checkpoint=decision.checkpoint)
        return
    written = decision.article if isinstance(decision, WriteDecision) else None
    if written and decision.status == "done":
        talk.flourish("written")
        place.article = written
    talk.say_as_is(decision.error or decision.show())
    if isinstance(decision, IngestDecision):
        talk.go("topic")
    elif isinstance(decision, PublishDecision) and decision.status == "done":
        talk.go("next")
    elif place.step == "instructions" and not written:
        talk.go("action")
    else:
        talk.go("deliver" if place.article else "next")
