"""The tools on offer: one for each verb in the registry, and the door's own two."""

from typing import Any

from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from organism.doors.cli import output
from organism.kernel.brain import Brain
from organism.kernel.failure import as_brain_error
from organism.kernel.verbs import Verb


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
    about = chat.summary if chat else ""
    tools = [
        Tool(name=name, description=summary.format(chat=about), input_schema=_schema(form))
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
    return Tool(
        name=verb.name,
        description=verb.summary,
        input_schema=schema,
        annotations=ToolAnnotations(read_only_hint=verb.tier == "faculty"),
    )


def _schema(form: type[BaseModel]) -> dict[str, Any]:
    """Without the titles, which repeat the names and cost the assistant tokens."""
    schema = form.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema
