import json
import runpy
from concurrent.futures import ThreadPoolExecutor

from fastapi.testclient import TestClient

from tests.agents.write.author import answer
from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

FILE = EXAMPLES.with_name("service.py")


def test_it_starts_streams_answers_and_cancels(brain, claude):
    assert len(FILE.read_text().splitlines()) < 60
    brain("ingest", EXAMPLES / "tides")
    claude.responder = answer
    with TestClient(runpy.run_path(str(FILE))["app"]) as client:
        run = client.post("/articles", json={"topic": "spring and neap tides"}).json()["run"]
        lines = client.get(f"/runs/{run}/events").text.split("\n")
        assert "event: checkpoint" in lines
        last = json.loads([line for line in lines if line.startswith("data: ")][-1][6:])
        assert last["checkpoint"]["name"] == "guideline"
        assert client.post(f"/runs/{run}/answer", json={"text": "perhaps"}).status_code == 400

        then = client.post(f"/runs/{run}/answer", json={"text": "yes"}).json()
        assert then["checkpoint"]["name"] == "research"

        claude.queue(Reply("# Spring and neap tides", hang=True))
        with ThreadPoolExecutor() as pool:
            answered = pool.submit(client.post, f"/runs/{run}/answer", json={"text": "yes"})
            assert claude.hanging.wait(30), answered.result().text
            assert client.post(f"/runs/{run}/cancel").json() == {"cancelled": True}
            assert answered.result().json()["status"] == "blocked"
        assert "No run" in client.get("/runs/nope/events").text
