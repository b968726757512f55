"""The tools on offer: one for each verb in the registry, and the door's own two."""

from typing import Any

from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from organism.doors.cli import output
from organism.doors.mcp.schemas import output_schema
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision
from organism.kernel.conversation import TurnDecision
from organism.kernel.failure import as_brain_error
from organism.kernel.verbs import Verb

_ORGANS = ("memory", "heart", "hands", "senses")
_ANYTHING = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=True
)


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Auto(Arguments):
    auto: bool = Field(
        default=False, description="Pass the checkpoints that the task's autonomy level allows"
    )


class Resume(Auto):
    run: str = Field(min_length=1, description="The run's id")
    answer: str | None = Field(
        default=None,
        description="The person's answer. Without one, a stage file is approved "
        "as it stands, and any other question is asked again",
    )
    reply: str | None = Field(default=None, description="At `compose`: your reply to the prompt")
    checkpoint: str | None = Field(default=None, description="The id of the question answered")


class RunAgent(Arguments):
    prompt: str = Field(description="The person's words, unchanged. To begin: hello")
    thread: str | None = Field(
        default=None, alias="threadId", description="Another thread than this connection's own"
    )
    turn: int | None = Field(
        default=None, ge=0, description="The `turn` of the reply that the person is answering"
    )


OWN: dict[str, tuple[type[Arguments], str]] = {
    "run_agent": (
        RunAgent,
        "Take one turn of a conversation with the person ({chat}). Show them the reply, and send "
        "their answer as the next prompt",
    ),
    "resume": (Resume, "Go on with a run that is parked at a question, failed or was cancelled"),
}


def offered(brain: Brain) -> list[Tool]:
    """A broken agent is left out, with a notice."""
    chat = brain.registry.agents.get(brain.registry.role("conversation") or "")
    tools = [
        Tool(
            name=name,
            description=summary.format(chat=chat.summary if chat else ""),
            input_schema=_schema(form),
            output_schema=output_schema(TurnDecision if form is RunAgent else Decision),
            annotations=_ANYTHING,
        )
        for name, (form, summary) in OWN.items()
        if chat or form is not RunAgent
    ]
    for verb in brain.verbs.all():
        if verb.name in OWN:
            output.notice(f"Left out: {verb.name} is the name of a built-in tool. Rename it.")
            continue
        try:
            tools.append(_tool(brain, verb))
        except Exception as error:  # A user's contract may also have no JSON Schema.
            output.notice(f"Left out {verb.name}: {as_brain_error(error)}")
    return tools


def _tool(brain: Brain, verb: Verb) -> Tool:
    schema = _schema(brain.verbs.form(verb.name))
    if verb.tier == "conductor":
        schema["properties"].pop("accept_yellow", None)  # It counts only from a person.
        schema["properties"] |= _schema(Auto)["properties"]
    kind = brain.verbs.request_type(verb.name).result_type
    return Tool(
        name=verb.name,
        description=verb.summary,
        input_schema=schema,
        output_schema=output_schema(kind, may_park=brain.registry.agent(verb.agent).host),
        annotations=_hints(brain, verb),
    )


def _hints(brain: Brain, verb: Verb) -> ToolAnnotations:
    """From the organs that the verb can reach. Heart runs a workspace's declared commands."""
    organs = {each for each in _ORGANS if brain.verbs.holders(verb.name, each)}
    reads = verb.tier == "faculty" and "heart" not in organs
    return ToolAnnotations(
        read_only_hint=reads,
        destructive_hint=not reads and bool(organs - {"senses"}),
        idempotent_hint=reads,
        open_world_hint=bool(organs & {"hands", "heart", "senses"}),
    )


def _schema(form: type[BaseModel]) -> dict[str, Any]:
    """Without the titles, which repeat the names and cost the assistant tokens."""
    schema = form.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema
