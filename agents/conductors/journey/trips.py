"""Keep a lesson or an article's menu that the person leaves unfinished, so that they can return."""

from . import lesson
from .place import Place
from .talk import Talk

_KEPT = 3
_WITH_AN_ARTICLE = ("deliver", "folder", "confirm")


def keep(talk: Talk, before: Place) -> None:
    """Call it once a reply has been followed, with the place as it was."""
    place = talk.place
    if before.lesson:
        now = place.lesson or place.finished
        left = not now or now.run != before.lesson.run
    else:
        was, still = (each.step in _WITH_AN_ARTICLE for each in (before, place))
        left = was and not talk.settled and not (still and place.article == before.article)
    if left:
        place.left = [*place.left, before.model_copy(update={"left": [], "finished": None})]
    # The latest of each name stays, unless it is where the person is.
    latest = {label(each): each for each in place.left}
    if place.lesson or place.step in _WITH_AN_ARTICLE:
        latest.pop(label(place), None)
    place.left = [each for each in place.left if latest.get(label(each)) is each][-_KEPT:]


def label(place: Place) -> str:
    if place.lesson and place.lesson.stop.kind == "card":
        return "Back to the review"
    kind = "lesson" if place.lesson else "article" if place.article else "question"
    return f"Back to the {kind} on {place.subject}" if place.subject else f"Back to the {kind}"


def resume(talk: Talk, said: str = "") -> None:
    """Go back to the place that these words name, or else to the last one left."""
    place = talk.place
    named = [each for each in place.left if label(each) == said]
    named = named or [each for each in place.left if label(each).split()[3] in said.lower()]
    if not (kept := named or place.left):
        if not place.lesson:
            talk.say("Nothing is left unfinished.")
        return
    rest = [each for each in place.left if each is not kept[-1]]
    for name, value in kept[-1]:
        setattr(place, name, value)
    place.left = rest
    if place.lesson:
        talk.refresh()
        talk.teach(lesson.current(talk.ctx, place.lesson, with_text=True))
