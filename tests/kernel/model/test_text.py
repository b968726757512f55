import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

from organism.errors import InputError, ModelError
from organism.kernel.model.prompt import Prompt
from organism.kernel.model.service import Model
from organism.settings import ModelSettings
from tests.servers.anthropic import Reply

PROMPT = Prompt("Be brief.", "Why are there tides?", label="draft")
ANSWER = "The Moon pulls harder on the near side of the Earth than on the far side."


def cited(text):
    if "[1]" not in text:
        raise ValueError("It cites no source")


def test_text_streams_without_the_thinking_and_counts_its_usage(run, server):
    server.queue(Reply(ANSWER, thinking="Gravity."))
    assert run.model().text(PROMPT) == ANSWER
    chunks = [data["text"] for data in run.told("chunk")]
    assert len(chunks) > 1
    assert "".join(chunks) == ANSWER
    assert run.usage.calls == 1
    assert min(run.usage.input_tokens, run.usage.output_tokens) > 1
    assert server.requests[0]["model"] == "claude-sonnet-5"


def test_a_kept_call_needs_neither_server_nor_key(run, server, monkeypatch):
    server.queue(ANSWER)
    run.model().text(PROMPT)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert run.model(max_tokens=500).text(replace(PROMPT, label="other")) == ANSWER
    assert len(server.requests) == run.usage.calls == 1


def test_examples_come_first_and_are_read_from_the_cache(run, server):
    server.queue("One.", "Two.")
    prompt = Prompt("", "First?", examples=[("Sample " * 800, "Like so.")])
    assert run.model().text(prompt) == "One."
    assert run.model().text(replace(prompt, user="Second?")) == "Two."
    assert [turn["role"] for turn in server.requests[0]["messages"]] == [
        "user",
        "assistant",
        "user",
    ]
    assert run.usage.cache_read_tokens == run.usage.cache_write_tokens > 1000


def test_a_long_system_prompt_is_read_from_the_cache(run, server):
    server.queue("One.", "Two.")
    for question in ("First?", "Second?"):
        run.model().text(Prompt("Rule. " * 900, question))
    assert run.usage.cache_read_tokens > 1000


def test_a_failed_check_is_repaired_and_both_rounds_are_kept(run, server):
    server.queue("No source.", "Sourced [1].")
    for _ in range(2):
        assert run.model().text(PROMPT, check=cited) == "Sourced [1]."
    _, repair = server.requests
    assert "No source." in str(repair)
    assert "It cites no source." in str(repair)


def test_a_resume_after_unusable_replies_tries_afresh(run, server):
    server.queue("Bad.", "Bad.", "Bad.", "Good [1].")
    with pytest.raises(ModelError, match=r"no usable draft reply in 3 tries. It cites no source"):
        run.model().text(PROMPT, check=cited)
    for _ in range(2):
        assert run.model().text(PROMPT, check=cited) == "Good [1]."
    assert len(server.requests) == run.usage.calls == 4


def test_an_outage_during_repair_keeps_the_earlier_rounds(run, server):
    server.queue("Bad.", *[Reply(status=500)] * 3, "Good [1].")
    with pytest.raises(ModelError):
        run.model().text(PROMPT, check=cited)
    assert run.model().text(PROMPT, check=cited) == "Good [1]."
    assert "Bad." in str(server.finished[1])


@pytest.mark.parametrize(
    "reply", [Reply(""), Reply(" \n"), Reply(thinking="Hm."), Reply("Wait.", tools=[("x", {})])]
)
def test_a_reply_without_an_answer_is_asked_for_again(run, server, reply):
    server.queue(reply, ANSWER)
    assert run.model().text(PROMPT) == ANSWER


@pytest.mark.parametrize(
    ("stop", "mend"),
    [
        ("max_tokens", "Raise `max_tokens`"),
        ("model_context_window_exceeded", "`context_tokens`"),
        ("refusal", "Reword"),
        ("a_new_reason", "a_new_reason"),
    ],
)
def test_an_unfinished_reply_is_counted_and_never_returned(run, server, stop, mend):
    server.queue(Reply("The Moon", stop=stop), Reply(ANSWER, stop="stop_sequence"))
    with pytest.raises(ModelError, match=mend):
        run.model().text(PROMPT)
    assert run.usage.output_tokens > 0
    assert run.model().text(PROMPT) == ANSWER


def test_a_paused_turn_goes_on_but_not_for_ever(run, server):
    server.queue(Reply("The Moon", stop="pause_turn"), " pulls.")
    assert run.model().text(PROMPT) == "The Moon pulls."
    assert run.usage.calls == 2
    server.responder = lambda _: Reply("More", stop="pause_turn")
    with pytest.raises(ModelError, match="pause_turn"):
        run.model().text(Prompt("", "Again?"))


@pytest.mark.parametrize("letter", ["a", "я", "潮"])
def test_a_prompt_filled_to_its_room_fits_a_small_window_even_in_repair(run, server, letter):
    model = run.model(context_tokens=4000)
    room = model.room(Prompt("Be brief.", ""))
    assert room > 6500
    server.queue("Long. " * 600, "Short [1].")
    model.text(Prompt("Be brief.", letter * (room // len(letter.encode()))), check=cited)
    for body in server.requests:
        assert 1200 < body["max_tokens"] <= 4000 - room / 3
    assert "It cites no source" in str(server.requests[1])


def test_a_prompt_too_long_for_the_window_is_never_sent(run, server):
    model, prompt = run.model(context_tokens=4000), replace(PROMPT, user="word " * 3000)
    assert model.room(prompt) == 0
    with pytest.raises(ModelError, match=r"draft prompt needs about 6,0.*context_tokens"):
        model.text(prompt)
    assert not server.requests


def test_an_undecodable_file_name_can_be_sent(run, server):
    server.queue(ANSWER)
    assert run.model().text(Prompt("caf\udce9", "caf\udce9.md")) == ANSWER


def test_without_a_key_or_a_model_the_error_names_the_way_on(run, server, monkeypatch):
    assert run.model().available
    off = run.model("none")
    assert (off.off, off.available) == (True, False)
    with pytest.raises(InputError, match="without --no-model"):
        off.text(PROMPT)
    monkeypatch.setenv("ANTHROPIC_API_KEY", " ")
    assert not run.model().available
    with pytest.raises(InputError, match=r"ANTHROPIC_API_KEY.*--no-model"):
        run.model().text(PROMPT)
    assert not server.requests


def test_the_guard_is_suspended_for_the_kernel_and_not_for_a_check(run, server):
    depth, seen = [], set()

    @contextmanager
    def unguarded():
        depth.append(1)
        yield
        depth.pop()

    def note(name):
        return lambda *_: seen.add((name, len(depth)))

    run.get, run.put = note("get"), note("put")
    server.queue(ANSWER)
    model = Model(ModelSettings(), mode="claude", calls=run, emit=note("emit"), unguarded=unguarded)
    model.text(PROMPT, check=note("check"))
    assert seen == {("get", 1), ("put", 1), ("emit", 1), ("check", 0)}


def test_building_the_model_imports_no_sdk():
    code = (
        "import sys; from organism.kernel.model.service import Model, ModelSettings;"
        "Model(ModelSettings(), mode='claude', calls=None, emit=print).available;"
        "print({'anthropic', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
