from organism import FacultyContext
from organism.text import frontmatter
from organism.text.counts import counted
from organism.text.sentences import sentences

from .contract import WeakSpotsOpinion, WeakSpotsRequest


def run(request: WeakSpotsRequest, ctx: FacultyContext) -> WeakSpotsOpinion:
    missed = [card for card in ctx.mind.cards() if card.last == "again"]
    openings = []
    for card in missed:
        first = ctx.memory.passages(card.question.topic, card.question.subtopic)[0]
        _, body, _ = frontmatter.split(first.text)
        openings.append(next(each.text for each in sentences(body) if each.text.endswith(".")))
    summary = f"{counted(len(missed), 'weak spot')}, {ctx.mind.count_due()} due"
    return WeakSpotsOpinion(cards=missed, openings=openings, summary=summary)
