"""What a run shows of itself: in its log, and as spans."""

import asyncio
import json
import subprocess
import sys

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from organism import Organism
from organism.kernel.spans import CONTENT
from tests.servers.anthropic import Reply


@pytest.fixture
def job(shop):
    body = """
        if request.text == "fail":
            raise InputError("The diary is locked.")
        class Args(Record):
            word: str
        tool = Tool("look", "Look it up", Args, lambda args: "diary entry")
        return Out(value=ctx.model.tools(Prompt("diary", request.text), [tool], max_steps=2).text)
    """
    shop.faculty("judge", body, fields="text: str")
    shop.faculty("idle", 'return Out(value=[object(), "long " * 1000, *range(100)])')
    then = """
        make = ctx.verbs.request_type
        ctx.consult_all(make("judge")(text=request.text), make("idle")())
        return Out()
    """
    shop.conductor(
        "job",
        "return Next(then, request)",
        then=then,
        fields='text: str = "my diary"',
        consults=["judge", "idle"],
    )


@pytest.fixture
def model(claude):
    claude.queue(Reply(tools=[("look", {"word": "diary"})]), "A fine diary.")


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)  # It can be set only once.
    return exporter.get_finished_spans


def test_runs_shows_each_consult(job, model, brain):
    done = brain("job", "--json").json
    events = brain("runs", done["run"], "--json").json["events"]
    judge, idle = (event["data"] for event in events if event["type"] == "consult")
    assert (judge["request"], judge["opinion"]) == (
        {"text": "my diary"},
        {"value": "A fine diary."},
    )
    assert (judge["usage"], idle["usage"]) == (done["usage"], {})
    assert judge["seconds"] > 0
    _, long, *_, last = idle["opinion"]["value"]
    assert (long[2000:], last) == ("… (3,000 more characters)", "… (52 more)")
    text = brain("runs", done["run"]).out
    assert 'request: text="my diary"' in text
    assert 'opinion: value="A fine diary."' in text
    assert " s, 2 model calls, " in text


def test_a_consult_that_fails_is_shown_too(job, brain):
    run = brain("job", "--text", "fail", "--json").json["run"]
    assert "error:   The diary is locked." in brain("runs", run).out


def test_spans_nest_under_the_callers_and_hold_no_text(shop, job, model, spans):
    with trace.get_tracer("service").start_as_current_span("request"):
        done = asyncio.run(Organism(shop.root).arun("job"))
    names = {span.context.span_id: span.name for span in spans()}
    assert sorted((names[s.parent.span_id], s.name) for s in spans() if s.parent) == [
        ("invoke_agent job", "stage run"),
        ("invoke_agent job", "stage then"),
        ("invoke_agent judge", "chat claude-sonnet-5"),
        ("invoke_agent judge", "chat claude-sonnet-5"),
        ("invoke_agent judge", "execute_tool look"),
        ("request", "invoke_agent job"),
        ("stage then", "invoke_agent idle"),
        ("stage then", "invoke_agent judge"),
    ]
    calls = [span.attributes for span in spans() if span.kind == trace.SpanKind.CLIENT]
    assert sum(call["gen_ai.usage.output_tokens"] for call in calls) == done.usage.output_tokens
    assert [call["gen_ai.response.finish_reasons"] for call in calls] == [("tool_call",), ("stop",)]
    assert Organism(shop.root).run("job", text="fail").status == "failed"
    assert spans()[-1].attributes["error.type"] == "InputError"
    assert not spans()[-1].status.is_ok
    assert "diary" not in "".join(span.to_json() for span in spans())


def test_text_is_in_spans_when_asked_for(shop, job, model, spans, monkeypatch):
    monkeypatch.setenv(CONTENT, "true")
    Organism(shop.root).run("job")
    last = [span.attributes for span in spans() if span.name.startswith("chat")][-1]
    turns = json.loads(last["gen_ai.input.messages"])
    assert [turn["parts"][0]["type"] for turn in turns] == [
        "text",
        "tool_call",
        "tool_call_response",
    ]
    assert "A fine diary." in last["gen_ai.output.messages"]


def test_a_run_imports_neither_opentelemetry_nor_asyncio(shop):
    shop.conductor("job")
    code = f"""import sys, organism
assert organism.Organism({str(shop.root)!r}).run("job").status == "done"
assert "opentelemetry" not in sys.modules and "asyncio" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
