"""Finish all that `workspaces.use` left halfway."""

from pathlib import Path


def go_on(brain, workspace, parked):
    listed = brain("runs", "--json").json["runs"]
    assert {r["agent"]: r["run"] for r in listed if r["status"] == "parked"} == parked
    assert brain("runs", parked["write"], "--json").json["events"]
    assert [each["public"] for each in brain("ingest", "--list", "--json").json["folders"]] == [
        True
    ]
    (cards,) = brain("mastery", "--json").json["progress"]
    assert (cards["subtopic"], cards["weak"]) == ("What causes tides", 1)

    turn = brain("journey", "--thread", "lesson", "--say", "b", "--json").json
    assert (turn["status"], turn["step"]) == ("done", "lesson")
    assert "Part 2 of" in turn["reply"]
    hosted = brain("resume", parked["journey"], "--no-model", "--json").json
    assert (hosted["status"], hosted["thread"], hosted["step"]) == ("done", "hosted", "lesson")

    written = brain("resume", parked["write"], "--auto", "--json").json
    assert written["status"] == "done"
    assert Path(written["article"]).is_relative_to(workspace)
    assert "[^1]" in Path(written["article"]).read_text()

    delivered = brain("resume", parked["publish"], "--answer", "yes", "--json").json
    assert delivered["status"] == "done"
    # Its citations still check, and its post is known as its own: updated, and not doubled.
    again = brain("publish", workspace / "articles" / "tidal-range.md", "--to", "site", "--json")
    assert (again.json["status"], again.json["verdict"]) == ("done", "GREEN")
    posts = sorted(path.name for path in (workspace / "site" / "posts").iterdir())
    assert posts == ["a-walk", "tidal-range"]
