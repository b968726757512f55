"""Let the learner overrule a verdict of the lesson in hand, or of the one just finished."""

from organism.packs.learning import picking
from organism.packs.learning.cards import Cards, Question
from organism.text.markdown import escape

from . import choosing, grading, lesson, verdicts
from .place import Offer, Option
from .talk import Talk
from .teaching import display

_OFFERED = 9


def change(talk: Talk, claim: verdicts.Claim, which: int = -1) -> None:
    place = talk.place
    now = place.lesson or place.finished
    if place.lesson and place.lesson.unsure_of is not None and which < 0:
        talk.teach(lesson.rated(talk.ctx, place.lesson, claim, talk.persona.prose))
    elif not (now and now.verdicts):
        talk.say("Nothing has been graded yet, so there is nothing to change.")
    elif claim == ("right" if now.verdicts[which].right else "wrong"):
        talk.say(f"Your last answer counts as {claim} already. For another, say `contest`.")
    else:
        mended = verdicts.amended(talk.ctx, now, which, claim)
        talk.say(verdicts.TOLD[claim])
        if not place.lesson:
            place.finished = mended
            talk.say(display.tally(mended))
        elif claim == "right" and now.misses and not mended.misses:  # No second try is needed.
            talk.teach(lesson.pass_on(talk.ctx, mended, talk.persona.prose))
        else:
            place.lesson = mended


def just_missed(talk: Talk) -> Question | None:
    """The question before the open one, if it was missed."""
    now = talk.place.lesson or talk.place.finished
    last = now.verdicts[-1] if now and now.verdicts else None
    if not (now and last) or last.right or last.at < now.at - 1:
        return None
    cards = talk.ctx.mind.open(Cards).all()
    return next((card.question for card in cards if card.id == last.card), None)


def fits(question: Question, meant: str) -> bool:
    """Whether it picks an option or is the answer. After an open question, it may be a rating."""
    rates = question.kind == "open" and choosing.key(meant) in ("yes", "a", "1")
    return rates or grading.is_plain_answer(question, meant)


def correct(talk: Talk, said: str) -> None:
    """The last reply was a slip. It counts as what was meant, or not at all if that is unsaid."""
    last, meant = just_missed(talk), picking.meant(said)
    if not (last and fits(last, meant)):
        change(talk, "void")
    elif grading.chosen(last, meant) in (None, last.answer):
        change(talk, "right")
    else:
        talk.say("That is not the answer either, so it stays a miss.")


def offer(talk: Talk) -> None:
    now = talk.place.lesson or talk.place.finished
    if not (now and now.verdicts):
        change(talk, "right")
        return
    options = [
        Option(
            label=escape(f"“{each.said}”, to “{each.asked}”: count it as {claim}"),
            kind=claim,
            about=str(at),
        )
        for at, each in [*enumerate(now.verdicts)][-_OFFERED:]
        for claim in ["wrong" if each.right else "right"]
    ]
    options.append(Option(label="None of them", kind="ready"))
    talk.place.offer = Offer(options=options, question="Which verdict shall I change?")
