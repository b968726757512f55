"""No path of the server goes out, and none of the caller's comes in."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from organism.doors.http.feed import End
from organism.doors.http.scrubbing import Scrubber
from organism.doors.http.streams import outcome
from tests.doors.http.serving import serving
from tests.servers.web import WebServer

PNG = b"\x89PNG\r\n\x1a\n\xff\xfe"


@pytest.fixture
def secret(tmp_path):
    file = tmp_path / "secret.md"
    file.write_text("# Secret\n\nThe combination is swordfish.\n")
    return file


def test_a_path_field_takes_only_ids_that_stay_inside(served, shop, article, secret):
    shop.faculty("reader", "return Out(value=request.file.read_text())", fields="file: Path")
    contract = shop.root / "agents/faculties/reader/contract.py"
    contract.write_text("from pathlib import Path\n" + contract.read_text())
    (article.parent / "link.md").symlink_to(secret)
    (shop.root / "mind/draft/linked").symlink_to(secret.parent)
    (shop.root / "own.md").write_text("Not an article.")

    def post(route, **fields):
        return served.client.post(route, json=fields)

    assert post("/faculties/style", file="workspace:articles/tides.md").status_code == 200
    refusals = {
        post("/faculties/style", file=file).text
        for file in (
            *(str(secret), str(article), "workspace:own.md", "workspace:articles/../own.md"),
            *("workspace:articles/link.md", "task:linked/secret.md", "task:../../own.md"),
            *(f"workspace:{secret}", f"task:x/{secret}", "workspace:articles/\0.md", "~/x.md"),
        )
    }
    assert ["give the id of an article" in each for each in refusals] == [True]
    for route, fields in {
        "/conductors/ingest": {"paths": ["workspace:articles/tides.md"]},
        "/conductors/write": {"topic": "x", "notes": str(secret)},
        "/conductors/publish": {"hint": "x"},
        "/conductors/research": {"topic": "x", "until": "draft"},
        "/faculties/vitals": {"order": {"target": "site", "article": str(secret)}},
        "/faculties/reader": {"file": str(secret)},
        "/faculties/style": {"file": "workspace:articles/tides.md", "profile": str(secret)[:-3]},
    }.items():
        assert post(route, **fields).status_code == 400, route
    for name in ("linked/files/secret.md", "x/files/..%2F..%2F..%2Fown.md"):
        assert served.client.get(f"/tasks/{name}").status_code == 404


def test_words_cannot_name_a_file_or_a_private_address(served, article, secret, workspace):
    (article.parent / "link.md").symlink_to(secret)
    with WebServer() as site:
        ends = [
            served.run("write", task=str(secret.parent)),
            served.run("ingest", voice="../../mine"),
            served.run("route", text=f"ingest {secret.parent}"),
            served.run("route", text=f"check the style of {secret}"),
            served.run("route", text="check the style of link.md"),
            served.run("write", topic=f"{site.serve('/', 'Hi')} file://{secret}", auto=True),
        ]
        assert site.requests == []
    assert "done" not in [end["status"] for end in ends], ends
    assert "swordfish" not in json.dumps(ends)


def test_an_article_cannot_send_a_picture_from_outside(served, article, tmp_path, workspace):
    (tmp_path / "private.png").write_bytes(PNG)
    (article.parent / "link.png").symlink_to(tmp_path / "private.png")
    (article.parent / "own.png").write_bytes(PNG)
    text = article.read_text()

    def publish(picture):
        article.write_text(f"{text}\n![A chart]({picture})\n")
        fields = {"article": "workspace:articles/tides.md", "accept_yellow": True}
        return served.run("publish", folder="out", **fields)

    for address in (tmp_path / "private.png", f"../../../{tmp_path.name}/private.png", "link.png"):
        assert "outside the workspace" in publish(address)["error"]
    end = publish("own.png")
    markdown, picture = end["data"]["artifacts"]
    assert markdown["destination"] == "out"
    assert served.client.get(f"/runs/{end['run_id']}/artifacts/{picture['name']}").content == PNG

    service = served.server.service
    with service.brains() as brain:
        files = service.artifacts.latest(brain.history.events(end["run_id"], 0, "artifact"))
    assert outcome(End(end, files), service.scrubbers(), turn=True)["artifacts"] == [markdown]


def test_the_site_is_served_under_a_policy_of_its_own(served, article, secret, workspace):
    end = served.run(
        "publish", article="workspace:articles/tides.md", to="site", accept_yellow=True
    )
    page = served.client.get(end["decision"]["location"])
    assert "The moon pulls" in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert served.client.get("/site/").status_code == 200
    (workspace / "site/link.md").symlink_to(secret)
    for name in ("link.md", "..%2Fbrain.toml", str(secret), "%00", "x" * 300):
        assert served.client.get(f"/site/{name}").status_code == 404


def test_no_path_leaves_in_an_event_an_error_a_file_or_an_artifact(
    workspace, shop, brain, secret, claude
):
    brain("ingest", secret.parent)
    said = f"See {workspace}/articles/a.md, {secret} and {Path.home()}/b."
    shown = f"See workspace:articles/a.md, notes:{secret.parent.name}/secret.md and ~/b."
    body = """
        text = ctx.model.text(Prompt('', 'Speak.'))
        ctx.artifact(ctx.mind.write(ctx.mind.file_task('job', 'Job', {}).id, 'draft.md', text))
        raise InputError(text)
    """
    shop.conductor("leaky", body, organs=["mind"])
    claude.queue(said)  # The model cuts it into pieces of 24 characters.
    with serving(workspace) as served:
        run = served.start("leaky")
        events = served.events(run)
        assert "".join(event.get("text", "") for event in events) == shown
        assert events[-1]["error"] == shown
        assert str(workspace.parent) not in json.dumps(events)
        content = served.client.get(f"/runs/{run}/artifacts/draft.md").content
        assert content.decode() == shown
        assert events[-1]["data"]["artifacts"][0]["sha256"] == sha256(content).hexdigest()

        file = served.client.get("/tasks/job/files/draft.md").json()
        assert file["text"] == shown
        served.client.put("/tasks/job/files/draft.md", json=file | {"text": f"{shown}\nMore."})
    assert (workspace / "mind/draft/job/draft.md").read_text() == f"{said}\nMore."


def test_only_whole_paths_are_scrubbed():
    text = "/root. file:///root/a /rootkit /root.txt https://example.org/root/a"
    assert Scrubber({"/root": "~"}).text(text) == text.replace("/root.", "~.", 1).replace(
        "///root", "//~"
    )
