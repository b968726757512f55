import organism.text.article

from organism import Ask, Checkpoint, ConductorContext, Order, Record, Step
from organism.text.slug import slugify

from ...faculties.retrieval.contract import RetrievalRequest
from ...faculties.weak_spots.contract import WeakSpotsRequest
from .contract import StudyLogDecision, StudyLogRequest

assert organism.text.article


class Entry(Record):
    title: str
    text: str


def run(request: StudyLogRequest, ctx: ConductorContext) -> Step:
    spots = ctx.consult(WeakSpotsRequest())
    reading = ctx.consult(RetrievalRequest(query="neap tides")).passages[0].source
    voice = ctx.mind.profile(ctx.settings.write.profile).name
    lines = [
        f"{request.title}: {spots.summary}",
        f"Read {reading}, feeling {ctx.senses.read('mood', 'today')}",
        f"Voice {voice}, {'with' if ctx.model.available else 'without'} a model",
    ]
    entry = Entry(title=request.title, text="\n".join(lines))
    return Ask(Checkpoint(name="post", question=f"Post this?\n{entry.text}"), post, entry)


def post(state: Entry, ctx: ConductorContext) -> Step:
    if not (ctx.answer and ctx.answer.yes):
        return StudyLogDecision(status="blocked", message="Nothing was posted.")
    gate = ctx.gate(Order(action="effect", target="log", text=state.text))
    if gate.question:
        return Ask(gate.question, post, state)
    if not gate.clearance:
        return StudyLogDecision(status="blocked", message=gate.show())
    task = ctx.mind.file_task(slugify(state.title), state.title, {"Type": "article"})
    return StudyLogDecision(task=task.id, message=ctx.hands.act(gate.clearance))
