"""Let Claude read a free reply. Its tools only point: code then does what they point at."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from organism import InputError, Prompt, Record, Tool, read_text, render
from organism.text.markdown import escape
from organism.text.sentences import sentences

from ...faculties.retrieval.contract import RetrievalRequest
from . import articles, study
from .place import Action
from .talk import Talk
from .teaching.progress_claims import speaks_of_progress

_PROMPTS = Path(__file__).with_name("prompts")
_MAX_STEPS = 5
_TURNS_RECALLED = 6
_TURN_CHARACTERS = 600
_RESULT_CHARACTERS = 6000
_ROOM_FOR_TOOLS = 4500
_PERSONAL = re.compile(r"\b(?:you|your|i|me|we|us)\b", re.IGNORECASE)


class Nothing(Record):
    pass


class InTopic(Record):
    topic: str


class Subject(Record):
    subject: str = Field(min_length=1, max_length=500, description="A few words")


class Search(Record):
    query: str = Field(min_length=1, max_length=500)
    purpose: Literal["answer", "teach"] = Field(
        default="answer", description="`answer` a question, or `teach` a lesson on the query"
    )


class Folder(Record):
    folder: str = Field(min_length=1, max_length=500, description="As the person wrote it")


def interpret(talk: Talk, said: str, asks: bool, by_rules: Callable[[], Action]) -> Action:
    talk.refresh()
    chosen: list[Callable[[], Action]] = []
    result = talk.ctx.model.tools(
        _prompt(talk, said), _tools(talk, said, chosen.append), max_steps=_MAX_STEPS
    )
    if chosen:
        return chosen[0]()
    remarks = [sentence.text for sentence in sentences(result.text)]
    if result.stopped == "unused" and not remarks:
        return by_rules()  # The server refuses tools.
    if result.stopped == "unused" and asks and _is_for_the_notes(talk, said):
        remarks = []
    # The turn has one question, and the store alone speaks of progress.
    kept = [each for each in remarks if not each.endswith("?") and not speaks_of_progress(each)]
    talk.say(escape(" ".join(kept[:4])))
    if any(map(speaks_of_progress, remarks)):
        study.progress(talk)
    elif not kept:
        study.answer(talk, said)
    return None


def _is_for_the_notes(talk: Talk, question: str) -> bool:
    """A model that called no tool has read no note, so it may speak only of the conversation."""
    personal = _PERSONAL.search(question)
    return not personal or talk.ctx.consult(RetrievalRequest(query=question, k=1)).found


def _tools(
    talk: Talk, said: str, choose: Callable[[Callable[[], Action]], None]
) -> list[Tool[Any]]:
    def later(action: Callable[[], Action]) -> str:
        choose(action)
        return "Handed over."

    def article() -> Path:
        if not talk.place.article:
            raise InputError("No article has been written in this conversation.")
        return talk.place.article

    def with_article(action: Callable[[], Action]) -> str:
        article()
        return later(action)

    def jump(subject: str, then: Callable[[Talk], None]) -> str:
        if not study.find(talk, subject):
            return later(lambda: study.uncovered(talk, subject))
        return later(lambda: then(talk) if talk.place.step == "action" else None)

    def retrieve(search: Search) -> str:
        if search.purpose == "teach":
            return jump(search.query, study.learn)
        return later(lambda: study.answer(talk, search.query))

    def listed(names: list[str]) -> str:
        return "\n".join(names)[:_RESULT_CHARACTERS]

    return [
        Tool("list_topics", "The topics in the notes.", Nothing, lambda _: listed(talk.topics())),
        Tool(
            "list_subtopics",
            "The subtopics of one topic.",
            InTopic,
            lambda given: listed(talk.subtopics(given.topic)),
        ),
        Tool(
            "retrieve_content",
            "Give a cited answer from the notes, or start a lesson.",
            Search,
            retrieve,
            final=True,
        ),
        Tool(
            "save_article",
            "Start an article. The person is asked for their instructions next.",
            Subject,
            lambda given: jump(given.subject, articles.ask_for_instructions),
            final=True,
        ),
        Tool(
            "update_article",
            "Change the article as the person just asked, once they confirm.",
            Nothing,
            lambda _: with_article(lambda: articles.revise(talk, said)),
            final=True,
        ),
        Tool(
            "read_article",
            "The text of the article in hand.",
            Nothing,
            lambda _: read_text(article())[:_RESULT_CHARACTERS],
        ),
        Tool(
            "publish_article",
            "Offer to deliver the article to the blog.",
            Nothing,
            lambda _: with_article(lambda: articles.publish(talk, chosen=False)),
            final=True,
        ),
        Tool(
            "export_article",
            "Offer to copy the article to a folder.",
            Folder,
            lambda to: with_article(lambda: articles.to_folder(talk, to.folder, chosen=False)),
            final=True,
        ),
    ]


def _prompt(talk: Talk, said: str) -> Prompt:
    """Made afresh each turn from a few lines of history, fewer if the window is small."""
    system = render(_PROMPTS / "guide.md", persona=talk.persona.prose)
    talk.refresh()  # Which erases the turns that quote a note that has been made private.
    history = [
        ((turn.said or "")[:_TURN_CHARACTERS], turn.reply[-_TURN_CHARACTERS:])
        for turn in talk.ctx.mind.turns(talk.turn.thread, _TURNS_RECALLED)
    ]
    while True:
        user = render(_PROMPTS / "turn.md", place=talk.place, history=history, said=said[:2000])
        prompt = Prompt(system=system, user=user, label="journey", effort="low")
        if not history or talk.ctx.model.room(prompt) >= _ROOM_FOR_TOOLS:
            return prompt
        history = history[1:]
