"""A reply in a lesson. What kind it is comes first, and only an answer is graded."""

from organism.packs.learning import grammar, picking, replies
from organism.packs.learning.cards import Question
from organism.packs.learning.replies import ReplyReading
from organism.text.analysis import terms
from organism.text.markdown import escape

from . import choosing, commands, contesting, free_text, grading, lesson, study
from .place import Action, Offer, Option
from .talk import Talk
from .teaching.display import RATINGS, brief
from .teaching.state import Lesson

_LONGEST_NAME, _MOST_OF_A_NAME = 12, 0.5
_HARMLESS = ("question", "unclear", "hint", "elsewhere", "ready", "progress", "help", "contest")
"""A mistake about these changes nothing, so they are not asked about."""
_TOO_LATE = ("answer", "unknown", "reveal", "tell", "ready", "hint", "slip")
"""Once the answer has been shown."""
_GUESSES = {
    "answer": "It is my answer",
    "question": "It is a question",
    "hint": "Give me a hint",
    "skip": "Skip this question",
    "unknown": "Show the answer, and count it as missed",
    "tell": "Show the answer, and go on",
    "topics": "Show the topics",
    "back": "Go back a question",
    "resume": "Go back to what I left",
    "review": "Review what is due",
    "quit": "Stop for now",
    "right": "My last answer was right",
    "wrong": "My last answer was wrong",
    "slip": "It corrects my last answer",
    "void": "Don't count my last reply",
}


def follow(talk: Talk, said: str) -> Action:
    now = talk.place.lesson
    if not now or not (question := now.stop.question):
        return free_text.follow(talk, said)
    if now.unsure_of is not None:
        if rating := _own_rating(said):
            talk.teach(lesson.rated(talk.ctx, now, rating, talk.persona.prose))
            return None
    elif grading.is_plain_answer(question, said):
        return _act(talk, "answer", said)
    if free_text.is_request(said):
        return free_text.follow(talk, said)
    reading = replies.read("lesson", said, asked=question.text, expected=question.answer)
    if now.unsure_of is None and _corrects(talk, question, said, reading):
        return None
    if now.unsure_of is not None and reading.kind in _TOO_LATE:
        talk.teach(lesson.ask_for_a_rating(now))
    elif reading.kind == "answer" or (reading.vague and question.options):
        # Words that pick no option record nothing and show nothing.
        _answer(talk, now, question, said, reading)
    elif reading.kind == "reveal":
        _ask_what_was_meant(talk, said, "unknown")
    elif reading.kind == "ready" and _could_fill_the_gap(talk, question, said):
        _ask_what_was_meant(talk, said, "answer")
    elif reading.torn or not (reading.sure or reading.kind in _HARMLESS):
        _ask_what_was_meant(talk, said, reading.kind, _a_place_named(talk, question, said))
    else:
        return _act(talk, reading.kind, said, reading.subject)
    return None


def picked(talk: Talk, offer: Offer, option: Option) -> Action:
    match option.kind:
        case "right" | "wrong" | "void" as claim if option.about:
            contesting.change(talk, claim, int(option.about))
        case "go":
            study.find(talk, option.about)
        case kind:
            return _act(talk, kind, offer.said, option.about)
    return None


def _act(talk: Talk, kind: str, said: str, subject: str = "") -> Action:
    ctx, now, voice = talk.ctx, talk.place.lesson, talk.persona.prose
    if kind in (*commands.KINDS, "slip"):
        return commands.follow(talk, kind, said)
    if kind == "ready" or not now:
        talk.say("Then here is the question." if now else "")
    elif kind == "answer":
        talk.teach(lesson.answer(ctx, now, said, voice))
    elif kind == "unknown":
        talk.teach(lesson.give_up(ctx, now, said, voice))
    elif kind == "tell":
        talk.teach(lesson.tell(ctx, now, voice))
    elif kind == "hint":
        talk.teach(lesson.hint(ctx, now))
    elif kind == "unclear":
        talk.teach(lesson.explain(ctx, now))
    elif kind == "question":
        study.answer(talk, said, subject)
    else:
        _offer_to_go(talk, said, subject)
    return None


def _answer(talk: Talk, now: Lesson, question: Question, said: str, reading: ReplyReading) -> None:
    if grading.is_a_stray_key(question, said):
        talk.teach(lesson.stray_key(talk.ctx, now, talk.persona.prose))
        return
    echoes = set(terms(said)) & set(terms(question.answer))
    if not echoes and (name := _a_place_named(talk, question, said)):
        _ask_what_was_meant(talk, said, "answer", name)
    elif graded := lesson.try_answer(talk.ctx, now, said, talk.persona.prose, sure=reading.sure):
        talk.teach(graded)
    else:
        _ask_what_was_meant(talk, said, "answer")


def _could_fill_the_gap(talk: Talk, question: Question, said: str) -> bool:
    """As "Ok" could, where the notes have `Ok` and code is wanted."""
    if question.kind != "cloze" or not question.answer.startswith("`"):
        return False
    code = f"`{said.strip('`')}`"
    return any(code in passage.text for passage in talk.ctx.memory.passages(question.topic))


def _corrects(talk: Talk, question: Question, said: str, reading: ReplyReading) -> bool:
    """Follow "I meant A", which after a miss is about that, and otherwise about this question."""
    meant, is_slip = picking.meant(said), reading.kind == "slip"
    if not (is_slip or meant):
        return False
    last, answers = contesting.just_missed(talk), grading.is_plain_answer(question, meant)
    mends = bool(last and contesting.fits(last, meant))
    if last and ((is_slip and (reading.sure or mends)) or (mends and not answers)):
        contesting.correct(talk, said)
    elif answers and not last:
        _act(talk, "answer", meant)
    elif is_slip or mends:
        _ask_what_was_meant(talk, said, "slip" if last else "void")
    else:
        return False
    return True


def _own_rating(said: str) -> lesson.OwnRating | None:
    ratings: list[lesson.OwnRating] = ["right", "partly", "wrong"]
    if (at := choosing.lettered(said, len(ratings))) is not None:
        return ratings[at]
    if len(said.split()) > 1 and (at := picking.picked(said, RATINGS)) is not None:
        return ratings[at]
    reading = replies.read("rating", said)
    return next((each for each in ratings if each == reading.kind and reading.sure), None)


def _ask_what_was_meant(talk: Talk, said: str, likely: str, name: str = "") -> None:
    now = talk.place.lesson
    kinds = dict.fromkeys(["answer", likely, "question", "hint", "skip"])
    if now and now.unsure_of is not None:
        del kinds["answer"], kinds["hint"]
    options = [Option(label=_GUESSES[kind], kind=kind) for kind in kinds if kind in _GUESSES]
    if name:
        go = Option(label=f"Go to {escape(name)}", kind="go", about=name)
        options = [go, *(each for each in options if each.kind in ("answer", likely))]
    talk.say(f"I am not sure how to take “{escape(brief(said))}”, so nothing is recorded.")
    talk.place.offer = Offer(said=said[:2000], options=options, question="What did you mean?")


def _offer_to_go(talk: Talk, said: str, subject: str) -> None:
    name = _name_in_the_menus(talk, said)
    if not name and subject and talk.ctx.memory.about(subject).notes:
        name = subject
    options = [Option(label="Show the topics", kind="topics")]
    if name:
        options = [Option(label=f"Go to {escape(name)}", kind="go", about=name)]
    elif subject:
        study.uncovered(talk, subject)
    options.append(Option(label="Stay with this question", kind="ready"))
    question = "This lesson will keep. Shall we leave it?"
    talk.place.offer = Offer(said=said[:2000], options=options, question=question, leads=True)


def _menus(talk: Talk) -> list[str]:
    memory = talk.ctx.memory
    topics = [topic.name for topic in memory.topics()]
    names = [*topics, *(each.name for topic in topics for each in memory.subtopics(topic))]
    return [name for name in names if name != talk.place.subtopic]


def _name_in_the_menus(talk: Talk, said: str) -> str:
    """Another topic or subtopic whose name the reply holds."""
    keys, typed = {choosing.key(name): name for name in _menus(talk)}, choosing.key(said)
    fits = [key for key in keys if key and f" {key} " in f" {typed} "]
    return keys[max(fits, key=len)] if fits else ""


def _a_place_named(talk: Talk, question: Question, said: str) -> str:
    """Another topic, note or section that the reply is the name of.

    At a gap, where the reply would count as a miss, most of a name is doubt enough.
    """
    if question.options or len(said.split()) > _LONGEST_NAME:
        return ""
    memory = talk.ctx.memory
    near = [*memory.passages(question.topic), *memory.search(said, k=20, mode="lexical").passages]
    others = (each for each in near if each.id != question.passage)
    names = [*_menus(talk), *(name for each in others for name in (each.title, *each.headings))]
    names = [*dict.fromkeys(names)]
    where_to = "" if grammar.is_a_statement(said) else said.rpartition(" to ")[2]
    if named := choosing.named(said, names) or choosing.named(where_to, names):
        return named[0]
    if question.kind == "open" or not (typed := set(terms(said))):
        return ""
    shares = {name: len(typed & (own := set(terms(name)))) / len(typed | own) for name in names}
    best = max(shares, key=shares.__getitem__, default="")
    return best if shares.get(best, 0) >= _MOST_OF_A_NAME else ""
