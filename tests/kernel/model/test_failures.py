import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from organism.errors import InputError, ModelError
from organism.kernel.model.failures import without_key
from organism.kernel.model.prompt import Prompt
from tests.servers.anthropic import KEY, Reply

PROMPT = Prompt("Be brief.", "Why are there tides?")
ANSWER = "The Moon pulls harder on the near side of the Earth than on the far side. " * 3


@pytest.mark.parametrize(
    ("failure", "paid"),
    [
        (Reply(ANSWER, close=True), 2),
        (Reply(ANSWER, error="overloaded_error"), 2),
        (Reply(ANSWER, error="api_error"), 2),
        *[(Reply(status=status), 1) for status in (408, 409, 429, 500, 529)],
        (Reply(raw="<html>Sign in to the network</html>"), 1),
        (Reply(raw="event: message_start\ndata: {broken\n\n"), 1),
        (Reply(raw='event: message_stop\ndata: {"type": "message_stop"}\n\n'), 1),
        (Reply(raw="event: message_start\ndata: [1]\n\n"), 1),
    ],
)
def test_a_passing_failure_is_announced_and_tried_again(run, server, failure, paid):
    server.queue(failure, ANSWER)
    assert run.model().text(PROMPT) == ANSWER
    kinds = [kind for kind, _ in run.events]
    assert kinds.count("status") == 1
    assert "".join(data["text"] for _, data in run.events[kinds.index("status") + 1 :]) == ANSWER
    assert run.usage.calls == paid


def test_a_stream_that_always_breaks_is_never_returned(run, server):
    server.responder = lambda _: Reply(ANSWER, close=True)
    with pytest.raises(ModelError, match=r"broke off.*3 tries.*try again"):
        run.model().text(PROMPT)
    assert (len(server.requests), server.finished, run.waits) == (3, [], [0.5, 2])


@pytest.mark.parametrize("busy", [Reply(status=529), Reply(ANSWER, error="overloaded_error")])
def test_a_busy_server_is_waited_for_a_minute_visibly(run, server, busy):
    server.responder = lambda _: busy
    with pytest.raises(ModelError, match=r"overloaded.*Gave up"):
        run.model().text(PROMPT)
    assert 60 <= sum(run.waits) < 100
    assert len(run.told("status")) == len(run.waits)


@pytest.mark.parametrize(
    ("reply", "mend"),
    [
        (Reply("You have reached your specified API usage limits", status=400), "spend limit"),
        (Reply("No", status=429, code="enforced_spend_limit_reached"), "spend limit"),
        (Reply("No", status=400, code="contract_spend_limit_reached"), "spend limit"),
        (Reply("Your credit balance is too low", status=400), "Add credit"),
    ],
)
def test_a_want_of_money_is_named_and_not_tried_again(run, server, reply, mend):
    server.responder = lambda _: reply
    with pytest.raises(InputError, match=mend) as caught:
        run.model().text(PROMPT)
    assert "context_tokens" not in str(caught.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize("alias", ["opus", "Sonnet", "opusplan", "claude-opus-5[1m]"])
def test_a_model_name_that_only_claude_code_knows_is_named_as_such(run, monkeypatch, alias):
    monkeypatch.setenv("ANTHROPIC_MODEL", alias)
    with pytest.raises(InputError, match=r"only Claude Code.*ANTHROPIC_MODEL=claude-"):
        run.model().text(PROMPT)


def test_a_refusal_gives_its_reason(run, server):
    server.queue(Reply(stop="refusal", details={"category": "bio", "explanation": "Lab\nmethods."}))
    with pytest.raises(ModelError, match=r"declined.*\(bio: Lab methods\)"):
        run.model().text(PROMPT)


def test_a_short_retry_after_is_obeyed(run, server):
    server.queue(Reply(status=429, headers={"retry-after": "7"}), ANSWER)
    run.model().text(PROMPT)
    assert run.waits == [7]


@pytest.mark.parametrize("wait", ["86400", formatdate(2**33, usegmt=True)])
def test_a_long_retry_after_stops_the_run_at_once(run, server, wait):
    server.queue(Reply(status=429, headers={"retry-after": wait}))
    with pytest.raises(ModelError, match=r"wait of [\d,]+ seconds. Try again"):
        run.model().text(PROMPT)
    assert not run.waits


@pytest.mark.parametrize(
    ("status", "kind", "mend"),
    [
        (400, ModelError, "ANTHROPIC_MODEL"),
        (401, InputError, "ANTHROPIC_API_KEY"),
        (402, InputError, "credit"),
        (403, InputError, "another key"),
        (404, InputError, "ANTHROPIC_MODEL"),
        (413, ModelError, "context_tokens"),
        (500, ModelError, "try again"),
    ],
)
def test_a_failure_gives_its_mend_and_never_the_key(run, server, status, kind, mend):
    server.responder = lambda _: Reply(f"\x1b[31mBearer {KEY}", status=status)
    with pytest.raises(kind, match=mend) as caught:
        run.model().text(PROMPT)
    shown = "".join(traceback.format_exception(caught.value)) + str(run.events)
    assert KEY not in shown
    assert "\x1b" not in shown
    assert len(server.requests) == (3 if status == 500 else 1)


def test_an_error_inside_a_stream_is_judged_by_its_type(run, server):
    server.queue(Reply(ANSWER, error="billing_error"))
    with pytest.raises(InputError, match="credit"):
        run.model().text(PROMPT)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ANTHROPIC_API_KEY", "wrong"),
        ("ANTHROPIC_API_KEY", "“quoted”"),
        ("ANTHROPIC_API_KEY", "two\nlines"),
        ("ANTHROPIC_MODEL", "claude-nonesuch"),
        ("ANTHROPIC_BASE_URL", "{bare}"),
        ("ANTHROPIC_BASE_URL", "{url}/v1"),
    ],
)
def test_a_bad_variable_is_named(run, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value.format(url=server.url, bare=server.url.removeprefix("http://")))
    with pytest.raises(InputError, match=name):
        run.model().text(PROMPT)


def test_a_server_that_is_down_is_named_without_its_password(run, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://me:secret@{host}")
        with pytest.raises(ModelError, match=f"connection to {host} failed"):
            run.model(timeout_seconds=1).text(PROMPT)


def test_silence_ends_at_the_timeout(run, server):
    server.responder = lambda _: Reply(ANSWER, hang=True)
    with pytest.raises(ModelError, match="timeout_seconds"):
        run.model(timeout_seconds=0.05).text(PROMPT)


def test_a_hanging_reply_is_finished_only_once_released(run, server):
    server.queue(Reply(ANSWER, hang=True))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(run.model().text, PROMPT)
        assert server.hanging.wait(30)
        unfinished = not server.finished and not run.kept
        server.release()
        assert answer.result() == ANSWER
    assert unfinished
    assert server.finished == server.requests


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, ValueError])
def test_an_interrupted_stream_is_counted_and_not_kept(run, server, interruption):
    def interrupt(*_):
        raise interruption

    server.queue("First try.", ANSWER)
    emit, run.emit = run.emit, interrupt
    with pytest.raises(interruption):
        run.model().text(PROMPT)
    run.emit = emit
    assert run.model().text(PROMPT) == ANSWER
    assert run.usage.calls == 2


def test_a_placeholder_key_does_not_garble_what_the_server_said():
    said = "registry.ollama.ai refused the key ollama"
    assert without_key(said, "ollama") == "registry.ollama.ai refused the key [key]"
