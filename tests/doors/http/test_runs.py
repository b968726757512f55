from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.doors.http.serving import payloads, serving
from tests.servers.anthropic import Reply

WORDS = "The moon pulls the sea, and the sea follows it round the Earth twice in a day. Voilà."


def status(served, run):
    return served.client.get(f"/runs/{run}").json()["status"]


def test_a_live_client_a_late_one_and_one_that_reconnects_see_the_same(workspace, talker, claude):
    claude.queue(Reply(WORDS, hang=True))
    with serving(workspace) as served:
        run, lines = served.start("talker"), []
        with served.client.stream("GET", f"/runs/{run}/stream") as response:
            for line in response.iter_lines():
                lines.append(line)
                if line == "event: chunk" and claude.hanging.wait(10):
                    break
        claude.release()
        live = [event for event in payloads("\n".join(lines)) if "id" in event]
        rest = served.events(run, **{"Last-Event-ID": str(live[-1]["id"])})
        late = served.events(run)
        assert live + rest[1:] == late[1:]
        assert "".join(event.get("text", "") for event in late) == WORDS
        assert [event["event"] for event in late[-2:]] == ["done", "complete"]
        assert late[-1]["usage"]["calls"] == 1
        assert served.client.get(f"/runs/{run}/stream").text.isascii()

        failed = served.run("talker")  # No reply is scripted.
        assert failed["status"] == "failed"
        assert failed["data"]["error"] == failed["error"]
        assert "No run" in served.finish("unknown")["data"]["error"]
        assert "Last-Event-ID" in served.events(run, **{"Last-Event-ID": "9" * 30})[-1]["error"]


def test_a_run_of_the_command_line_is_watched_edited_and_answered(shop, brain, served):
    shop.asker()
    run = brain("asker", "--json").json["run"]
    asked = served.finish(run)["checkpoint"]
    assert asked["file"] == "task:job/draft.md"

    client, file = served.client, "/tasks/job/files/draft.md"
    version = client.get(file).json()["version"]
    assert client.put(file, json={"text": "![](~/a.png)", "version": version}).status_code == 400
    assert client.put(file, json={"text": "Mine.", "version": version}).status_code == 200
    assert client.put(file, json={"text": "Stale.", "version": version}).status_code == 409
    assert "First words" in (shop.root / "mind/draft/job/earlier/draft.1.md").read_text()

    def answer(**fields):
        return client.post(f"/runs/{run}/answer", json=fields).status_code

    assert answer(answer="perhaps") == 400
    assert answer(answer="yes", checkpoint="an earlier one") == 409
    assert answer(answer="yes", checkpoint=asked["id"]) == 202
    value = served.finish(run)["decision"]["value"]
    assert value == {"text": "yes", "origin": "http", "draft": "Mine."}
    assert answer(answer="yes") == 409


def test_a_stream_follows_a_run_that_another_door_drives(shop, served, workspace):
    shop.conductor("quiet", "ctx.status('Elsewhere')\nreturn Out()")
    with Brain(Workspace(workspace)) as brain:
        run = brain.accept(brain.request("quiet"))
        assert served.finish(run)["status"] == "interrupted"
        store = brain.organs.mind.store
        with store.hold(run), served.client.stream("GET", f"/runs/{run}/stream") as response:
            lines = response.iter_lines()
            for message in ("First", "Second"):
                store.log.append(run, "run", "status", {"message": message})
                assert any(message in line for line in lines)


def test_the_queue_is_bounded_and_a_waiting_run_can_be_cancelled(workspace, talker, claude, limits):
    limits(runs_at_once=1, queue=1)
    claude.queue(Reply(WORDS, hang=True), "Again.")
    with serving(workspace) as served:
        first, second = served.start("talker"), served.start("talker")
        assert claude.hanging.wait(30)
        assert [status(served, first), status(served, second)] == ["running", "queued"]
        assert served.client.post("/conductors/talker").status_code == 429
        assert len(served.client.get("/runs").json()["runs"]) == 2
        assert served.client.post(f"/runs/{first}/answer").status_code == 409
        for run in (second, first):
            assert served.client.post(f"/runs/{run}/cancel").json()["cancelled"]
        assert claude.hung_up.wait(20)
        assert [served.finish(run)["status"] for run in (first, second)] == ["blocked"] * 2
        late = served.client.post(f"/runs/{second}/answer", json={"answer": "yes"})
        assert (late.status_code, "was cancelled" in late.text) == (409, True)
        assert served.client.post(f"/runs/{second}/answer").status_code == 202
        assert served.finish(second)["decision"]["value"] == "Again."


def test_queued_runs_and_answers_go_on_in_order_after_a_restart(workspace, shop, limits):
    limits(runs_at_once=1)
    shop.asker()
    shop.conductor("quiet")
    with serving(workspace, "none") as served:
        parked = served.run("asker")["run_id"]
        served.server.service.pool.close()
        first = served.start("quiet")
        served.client.post(f"/runs/{parked}/answer", json={"answer": "yes"})
        last = served.start("quiet")
        with served.client.stream("GET", f"/runs/{last}/stream") as response:
            served.server.stop()
            assert "stopping" in payloads(response.read().decode())[-1]["data"]["error"]
    with Brain(Workspace(workspace)) as brain:
        other = brain.accept(brain.request("quiet"))
    with serving(workspace, "none") as served:
        ends = [served.events(run)[-2] for run in (first, parked, last)]
        assert [end["status"] for end in ends] == ["done"] * 3
        assert ends == sorted(ends, key=lambda end: end["id"])
        assert status(served, other) == "interrupted"


def test_the_days_tokens_bind_runs_and_faculties_and_outlast_a_restart(
    workspace, shop, talker, claude, limits
):
    limits(tokens_a_day=5)
    shop.faculty("oracle", "return Out(value=ctx.model.text(Prompt('', 'Speak.')))")
    claude.responder = lambda _: WORDS
    with serving(workspace) as served:
        assert served.client.post("/faculties/oracle").json() == {"value": WORDS}
    with serving(workspace) as served:
        assert served.client.post("/faculties/oracle").status_code == 429
        assert "tokens_a_day" in served.run("talker")["error"]
    assert len(claude.requests) == 1


def test_a_broken_agent_is_left_out_and_the_rest_are_described(shop, served):
    (shop.faculty("broken") / "contract.py").write_text("raise ValueError('mend me')")
    assert "broken" not in [verb["name"] for verb in served.client.get("/verbs").json()["verbs"]]
    assert "mend me" in served.client.post("/faculties/broken").json()["error"]
    schemas = served.client.get("/openapi.json").json()["components"]["schemas"]
    publish = schemas["PublishArguments"]["properties"]
    assert publish.keys() >= {"article", "folder", "auto"}
    assert "hint" not in publish
    assert "workspace:articles" in publish["article"]["anyOf"][0]["pattern"]
    assert "until" not in schemas["ResearchArguments"]["properties"]
