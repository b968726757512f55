"""Build one turn's reply, and move the thread from step to step."""

import re
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase

from organism import Choice, ConductorContext
from organism.packs.learning.personas import Persona, Personas
from organism.text.counts import counted
from organism.text.markdown import escape

from ...faculties.retrieval.contract import RetrievalRequest
from . import upkeep
from .contract import StepName
from .place import TurnState
from .teaching.display import lettered
from .teaching.state import TutorReply


class Talk:
    def __init__(self, turn: TurnState, ctx: ConductorContext) -> None:
        self.turn, self.place, self.ctx = turn, turn.place, ctx
        self.asked = False
        """Whether the reply has its closing question."""
        self.settled = False
        """Whether the article in hand has been dealt with, and not just left."""
        self._refreshed = False

    @cached_property
    def persona(self) -> Persona:
        return self.ctx.mind.open(Personas).named(self.ctx.settings.journey.persona)

    def say(self, text: str) -> None:
        if text.strip():
            self.turn.parts.append(text.strip())

    def say_as_is(self, text: str) -> None:
        """Another conductor's words, which are plain text, line by line."""
        if self.place.article:
            text = text.replace(str(self.place.article), self.path(self.place.article))
        self.say("  \n".join(escape(line) for line in text.strip().split("\n")))

    def flourish(self, occasion: str) -> None:
        """The persona's line for an occasion, if it has any. They take turns."""
        if lines := self.persona.lines.get(occasion):
            self.say(lines[self.turn.number % len(lines)])

    def go(self, step: StepName) -> None:
        place = self.place
        place.step, place.page, place.filter = step, 0, ""
        place.lesson = place.waiting = None
        self.settled = step == "next"

    def teach(self, said: TutorReply) -> None:
        self.go("lesson" if said.lesson else "next")
        self.settled = False
        self.say(said.text)
        self.place.lesson, self.place.options = said.lesson, said.options
        self.place.finished = said.finished or (None if said.lesson else self.place.finished)
        self.asked = said.lesson is not None
        self.letter(said.options)

    def letter(self, options: list[str]) -> None:
        """Make buttons of options that the reply shows by letter."""
        letters = zip(ascii_uppercase, options, strict=False)
        self.turn.choices = [Choice(say=letter, label=option) for letter, option in letters]
        self.turn.menu = lettered(options)

    def offer(self, options: list[str], first: int) -> None:
        """Show a menu, numbered from `first`."""
        choices = [Choice(say=str(n), label=name) for n, name in enumerate(options, first)]
        self.turn.choices = choices
        self.turn.menu = "\n".join(f"{each.say}. {escape(each.label)}" for each in choices)
        self.say(self.turn.menu)

    def refresh(self) -> None:
        """Bring the index, and the cards that rest on it, up to date with the notes."""
        if self._refreshed:
            return
        self._refreshed = True
        self.ctx.memory.ingest([], embed=False, progress=self.ctx.status)
        if retired := upkeep.reconcile(self.ctx):
            self.say(f"Retired {counted(retired, 'card')}: your notes no longer hold the answer.")

    def topics(self) -> list[str]:
        found = self.ctx.consult(RetrievalRequest(topics=True)).topics
        return [topic.name for topic in found or []]

    def subtopics(self, topic: str) -> list[str]:
        found = self.ctx.consult(RetrievalRequest(subtopics=topic)).subtopics
        return [subtopic.name for subtopic in found or []]

    def path(self, file: Path) -> str:
        """A server's paths mean nothing to a person at another machine."""
        return file.name if self.ctx.remote else str(file)

    def reply(self) -> str:
        text, name = "\n\n".join(self.turn.parts), self.persona.address
        if not name or name in text:
            return text
        return re.sub(r"\?\Z", lambda _: f", {name}?", text)
