"""The thread routes, used as patb-cli uses them."""

import json
from hashlib import sha256
from urllib.parse import quote

from tests.conftest import EXAMPLES
from tests.doors.http.serving import payloads, serving

JSON = {"Content-Type": "application/json"}


def send(served, thread, prompt):
    body = json.dumps({"agentName": "the-brain", "prompt": prompt, "wait": False}).encode()
    chunks = iter([body[:9], body[9:]])
    response = served.client.post(f"/threads/{thread}/runs", content=chunks, headers=JSON)
    assert (response.status_code, response.json()["status"]) == (202, "running")
    return response.json()["run_id"]


def hear(served, thread, run):
    return served.client.get(f"/threads/{thread}/runs/{run}/stream").text


def explanation(stream):
    return payloads(stream)[-1]["data"]["result"]["instructorState"]["explanation"]


def test_a_journey_delivers_its_article_as_an_artifact(brain, workspace, tmp_path):
    brain("ingest", EXAMPLES / "tides", "--public")
    mine = tmp_path / "mine"
    with serving(workspace, "none") as served:
        response = served.client.post("/threads", headers=JSON)
        assert response.status_code == 201
        thread = response.json()["thread_id"]
        # Sent without waiting: each makes sense only after the one before.
        said = ("hello", "1", "1", "write an article", "none", "2", str(mine))
        runs = [send(served, thread, prompt) for prompt in said]
        streams = [hear(served, thread, run) for run in runs]
        assert "no turn of this thread" in explanation(hear(served, "another", runs[0]))
        assert "No run" in explanation(hear(served, thread, "unknown"))
        done = [event for event in payloads(streams[4]) if event.get("iterations")]

    assert "1. tides" in explanation(streams[0])
    assert all(each.isascii() and str(workspace.parent) not in each for each in streams)
    events = payloads(streams[-1])
    assert events[0] == {"event": "connected", "run_id": runs[-1]}
    assert {"node", "status"} == next(e["progress"] for e in events if "progress" in e).keys()
    told = [e["progress"] for e in payloads(streams[4]) if "progress" in e]
    assert {each["node"] for each in told} == {"brain"}
    assert [each["status"] for each in told].count("Working") <= 1 < len(told)
    (artifact,) = [event["artifact"] for event in events if event["event"] == "artifact"]
    assert events[-1]["data"]["artifacts"] == [artifact]
    assert artifact["destination"] == str(mine)
    assert not mine.exists()

    for file in (*workspace.glob("outbox/*"), *workspace.glob("articles/*")):
        file.write_text("Changed since.")
    (earlier,) = payloads(streams[4])[-1]["data"]["artifacts"]
    with serving(workspace, "none") as served:
        address = f"/threads/{thread}/artifacts/{quote(artifact['name'])}"
        content = served.client.get(address).content
        assert (sha256(content).hexdigest(), len(content)) == (artifact["sha256"], artifact["size"])
        assert (
            served.client.get(address, params={"sha256": earlier["sha256"]}).text == done[0]["post"]
        )
        assert served.client.get(address.replace(thread, "another")).status_code == 404


def test_waiting_gives_the_reply_or_the_failure(workspace):
    def turn(served, **fields):
        return served.client.post("/threads/t/runs", json=fields)

    with serving(workspace, "none") as served:
        assert turn(served, wait=True).status_code == 400
        reply = turn(served, prompt="hello", wait=True).json()
        assert reply["status"] == "completed"
        assert "notes" in reply["result"]["instructorState"]["explanation"]
    with serving(workspace) as served:
        response = turn(served, prompt="hello", wait=True)
        assert (response.status_code, response.json()["status"]) == (500, "failed")
        assert "ANTHROPIC_API_KEY" in response.json()["error"]


def test_a_turn_that_parks_says_so_and_takes_its_answer_from_the_next(brain, workspace, claude):
    brain("ingest", EXAMPLES / "tides")
    (workspace / "brain.toml").write_text("[model]\nrun_tokens = 10\n")
    with serving(workspace) as served:
        send(served, "t", "hello")
        run = send(served, "t", "I wonder, could we look at something to do with the moon?")
        assert "waiting for an answer" in explanation(hear(served, "t", run))
        assert send(served, "t", "no") == run
        assert "Stopped at the token budget" in explanation(hear(served, "t", run))


def test_a_reply_to_an_older_turn_is_a_conflict(workspace):
    with serving(workspace, "none") as served:
        post, hello = served.client.post, {"prompt": "hello", "wait": True}
        assert post("/threads/t/runs", json=hello | {"turn": 0}).json()["turn"] == 1
        assert post("/threads/t/runs", json=hello | {"turn": 0}).status_code == 409
        stale = {"thread": "t", "say": "1", "turn": 0}
        assert post("/conductors/journey", json=stale).status_code == 409
        assert post("/threads/t/runs", json=hello).json()["turn"] == 2
