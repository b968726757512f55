"""A reply that names nothing on the menu."""

import re

from organism.packs.learning import replies

from . import articles, choosing, commands, study, tools
from .place import Action
from .talk import Talk

_POLITE = (
    r"(?:(?:please|pls|just|now|ok|okay|so|no|actually|then|and),? "
    r"|(?:can|could|will|would) (?:you|u) |i(?: just)?(?: want| would like|'?d like) to |let'?s )*"
)
_TEACH = re.compile(rf"{_POLITE}(?:teach me|quiz me|learn)(?: about| on)? (.+?)[.?!]*", re.I | re.S)
_WRITE = re.compile(
    rf"{_POLITE}write(?: me)?(?: an? (?:article|piece))? (?:about|on) (.+?)[.?!]*", re.I | re.S
)
_QUESTION = re.compile(r"(?:what|why|how|when|where|who|which|is|are|does|explain)\b.*", re.I)
_THIS = ("it", "this", "that")


def is_request(said: str) -> bool:
    return bool(_TEACH.fullmatch(said) or _WRITE.fullmatch(said))


def is_aside(said: str) -> bool:
    """Whether words that could be instructions or a folder are plainly something else."""
    return bool(_TEACH.fullmatch(said) or (_QUESTION.fullmatch(said) and said.endswith("?")))


def follow(talk: Talk, said: str) -> Action:
    place = talk.place
    if (number := choosing.number(said)) is not None:
        talk.say(f"There is no {number} on this menu.")
    elif not choosing.key(said):
        talk.say("Reply with a number or a name, or say `help`.")
    elif asked := _TEACH.fullmatch(said) or _WRITE.fullmatch(said):
        known = asked[1].lower() in _THIS and bool(place.subject)
        if known:
            talk.go("action")
        if not known and not study.find(talk, asked[1]):
            study.uncovered(talk, asked[1])
        elif place.step == "action":
            (study.learn if asked.re is _TEACH else articles.ask_for_instructions)(talk)
    elif kind := _command(talk, said):
        return commands.follow(talk, kind, said)
    elif talk.ctx.model.calls_tools:
        return tools.interpret(talk, said, _is_question(said), lambda: _by_rules(talk, said))
    else:
        return _by_rules(talk, said)
    return None


def _command(talk: Talk, said: str) -> str | None:
    """At a menu, only those that look back: any other words may be the name of a subject."""
    place = talk.place
    kinds = ["resume"] * bool(place.left)
    if place.finished and place.step == "next":
        kinds += ["right", "wrong", "void", "slip", "contest"]
    reading = replies.read("lesson", said) if kinds else None
    return reading.kind if reading and reading.sure and reading.kind in kinds else None


def _is_question(said: str) -> bool:
    return bool(_QUESTION.fullmatch(said)) or said.endswith(("?", "？"))


def _by_rules(talk: Talk, said: str) -> Action:
    place = talk.place
    if place.step == "deliver":
        return _about_the_article(talk, said)
    if _is_question(said) or not study.find(talk, said) or place.query:
        study.answer(talk, said)
    return None


def _about_the_article(talk: Talk, said: str) -> Action:
    reading = replies.read("article", said)
    # In "happy with that, put it on the blog", the wish comes last.
    last = replies.read("article", said.rpartition(", ")[2])
    match (last if not reading.sure and last.kind in ("blog", "folder") else reading).kind:
        case "change":
            return articles.revise(talk, said)
        case "blog":
            return articles.publish(talk, chosen=False)
        case "folder":
            talk.go("folder")
        case "neither":
            articles.keep(talk)
        case "question":
            study.answer(talk, said)
    return None
