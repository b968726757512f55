"""One turn of a thread: keep what was said → follow it → (hand off) → ask the next question."""

from organism import ConductorContext, Decision, HandOff, InputError, Next, Relay, Step
from organism.packs.learning.personas import Personas

from ..write.contract import WriteRequest
from . import articles, menus, path
from .contract import JourneyDecision, JourneyRequest
from .place import CheckpointReply, Errand, Place, TurnState
from .talk import Talk


def run(request: JourneyRequest, ctx: ConductorContext) -> Step:
    if not ctx.model.off:
        ctx.model.require()
    ctx.mind.open(Personas).named(ctx.settings.journey.persona)  # refuses an unknown name
    name = request.thread or ctx.run
    try:
        thread = ctx.mind.begin_turn(name, ctx.run, request.say, request.turn)
    except InputError as error:  # Another reply to the same turn came first.
        return JourneyDecision(status="blocked", thread=name, message=str(error))
    place = Place.model_validate_json(thread.state or "{}", context={"paths": ctx.mind})
    ctx.report(JourneyDecision(thread=thread.id, step=place.step))
    turn = TurnState(thread=thread.id, number=thread.turns, said=thread.pending, place=place)
    return Next(respond, turn)


def respond(turn: TurnState, ctx: ConductorContext) -> Step:
    thread, talk = ctx.mind.thread(turn.thread), Talk(turn, ctx)
    if not thread or thread.run != ctx.run:
        message = "The conversation has moved on since this turn."
        return JourneyDecision(status="blocked", thread=turn.thread, message=message)
    if not turn.number or turn.said is None:
        talk.flourish("return" if turn.number else "greeting")
        talk.refresh()
    if not turn.number:
        turn.place.options = talk.topics()
        turn.place.step = "topic" if turn.place.options else "notes"
    match None if turn.said is None else path.follow(talk, turn.said):
        case Errand(request, chosen):
            # The person has just given the instructions, so `write` need not ask about its plan.
            auto = isinstance(request, WriteRequest)
            return HandOff(request, handed_back, turn, auto=auto, go_on=True, chosen=chosen)
        case CheckpointReply(text) if waiting := turn.place.waiting:
            asking = {
                each.id: each.checkpoint for each in ctx.mind.runs(unfinished=True, limit=999)
            }
            if asking.get(waiting.run) == waiting.checkpoint.name:
                return Relay(waiting.run, waiting.checkpoint.id, text, handed_back, turn)
            talk.say("That has been answered elsewhere in the meantime.")
            talk.go("deliver" if turn.place.article else "next")
    return _close(talk)


def handed_back(turn: TurnState, ctx: ConductorContext) -> Step:
    talk = Talk(turn, ctx)
    articles.report(talk, ctx.handed_back(Decision))
    return _close(talk)


def finish(turn: TurnState, ctx: ConductorContext) -> Step:
    place, reply = turn.place, Talk(turn, ctx).reply()
    # With Mind's names for paths, the thread survives a move of the workspace.
    ctx.mind.end_turn(
        turn.thread, ctx.run, place.model_dump_json(context={"paths": ctx.mind}), reply
    )
    return JourneyDecision(
        thread=turn.thread,
        turn=turn.number + 1,
        step=place.step,
        reply=reply,
        choices=turn.choices,
        menu=turn.menu,
        shortcuts=menus.shortcuts(turn),
        subject=place.subject or place.topic,
        task=articles.task_in_hand(ctx, place),
        options=[each.label for each in turn.choices] if place.offer else place.options,
        article=place.article,
        asks=place.waiting.checkpoint if place.waiting else None,
        ended=turn.ended,
    )


def _close(talk: Talk) -> Step:
    if not talk.asked:
        menus.ask(talk)
    return Next(finish, talk.turn)
