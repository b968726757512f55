"""Let the learner overrule a verdict of the lesson in hand, or of the one just finished."""

from organism.text.markdown import escape

from . import lesson, verdicts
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
