"""`brain board --out`: pages that are fit to publish, in a folder that may hold other things."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup

from tests.servers.anthropic import Reply

SECRET = "zanzibar"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_nothing_that_can_quote_a_note_or_name_a_path_is_exported(
    brain, claude, workspace, tmp_path, out
):
    notes = tmp_path / f"{SECRET}-notes"
    notes.mkdir()
    (notes / f"{SECRET}.md").write_text(f"# {SECRET}\n\nThe {SECRET} ferry leaves at noon.\n")
    brain("ingest", notes)
    parked = brain("write", f"{SECRET} ferry", "--no-model", "--json").json
    claude.queue(Reply(f"Refused: {SECRET}", status=400))
    failed = brain("write", f"{SECRET} ferry", "--auto", "--json").json
    brain("journey", "--no-model", "--thread", SECRET, "--say", f"teach me {SECRET}")
    brain("route", f"ingest {notes}", "--no-model")
    brain("new", "faculty", "own", "--example", f"count {SECRET}")
    (workspace / "agents/faculties/own/AGENTS.md").write_text(
        f"Tier: faculty\n\nReads {workspace}/a, {notes}/b, `/srv/{SECRET}/c` and C:\\{SECRET}\\d."
        f" Its key is {claude.env['ANTHROPIC_API_KEY']}."
    )
    (workspace / "mind/draft/x").mkdir()
    (workspace / "mind/draft/x/task.md").write_text(f"# x\n\nType: {SECRET}\nAutonomy: {SECRET}\n")
    (workspace / "extensions").mkdir(exist_ok=True)
    (workspace / "extensions/own.py").write_text(
        f"def check(text, order):\n    return [dict(check='{SECRET}', level='YELLOW', "
        f"message='{SECRET}', mend='{SECRET}')]"
    )
    with (workspace / "registry.toml").open("a") as registry:
        registry.write(
            f'\n[compositions.weekly]\nverb = "write"\nsummary = "Weekly"\nargs = ["{SECRET}"]\n'
            f'[checks.own]\npath = "extensions/own.py"\n[agents.broken]\n{SECRET} = 1\n'
        )
    command = json.dumps(shlex.join([sys.executable, "-c", f"exit('{SECRET}')"]))
    (workspace / "brain.toml").write_text(f"[commands.{SECRET}]\nrun = {command}\ngate = true\n")
    (notes / "new.md").write_text("Changed since the ingest.")
    assert SECRET in {reason["check"] for reason in brain("vitals", "--json").json["reasons"]}

    assert brain("board", "--out", out).code == 0
    for file, content in contents(out).items():
        text = f"{file.relative_to(out)} {content.decode()}".lower()
        private = [SECRET, "ferry", tmp_path, workspace.parent, Path(__file__).parents[2]]
        private += [parked["checkpoint"]["question"], claude.env["ANTHROPIC_API_KEY"]]
        assert not [each for each in private if str(each).lower() in text], file
    digest = BeautifulSoup((out / "index.html").read_text(), "lxml").text
    for shown in (parked["run"], "guideline", failed["run"], "RED", "commands", "other"):
        assert shown in digest
    assert "weekly" in (out / "agents.html").read_text()


def test_every_link_leads_to_a_file_in_the_folder(brain, out, workspace):
    files = brain("board", "--out", out, "--json").json["files"]
    assert str(out / "agents" / "write.html") in files
    for file in out.rglob("*.html"):
        page = BeautifulSoup(file.read_text(), "lxml")
        assert not page.select("script, form")
        for each in page.select("[src], [href]:not([href^='#'], a[href^='https://'])"):
            assert str((file.parent / (each.get("href") or each["src"])).resolve()) in files
    assert "no record of runs" in (out / "index.html").read_text()
    assert not workspace.exists()


def test_a_second_export_removes_its_stale_pages_and_leaves_the_rest(brain, out, workspace):
    brain("new", "faculty", "own")
    brain("board", "--out", out)
    assert (out / "agents/own.html").exists()
    (out / "agents/mine.html").write_text("mine")
    (out / "index.html").write_bytes((out / "index.html").read_bytes().replace(b"\n", b"\r\n"))
    (workspace / "registry.toml").unlink()
    assert brain("board", "--out", out).code == 0
    assert not (out / "agents/own.html").exists()
    assert (out / "agents/mine.html").read_text() == "mine"


@pytest.mark.parametrize("obstacle", ["foreign", "edited", "link", "file", "ledger"])
def test_a_file_that_is_not_its_own_stops_it_before_any_write(brain, out, tmp_path, obstacle):
    if obstacle == "foreign":
        (out / "static").mkdir(parents=True)
    else:
        brain("board", "--out", out)
    if obstacle in ("link", "file"):
        shutil.move(out / "static", tmp_path / "elsewhere")
    match obstacle:
        case "link":
            (out / "static").symlink_to(tmp_path / "elsewhere")
        case "file":
            (out / "static").write_text("mine")
        case "ledger":
            (out / ".brain-board.json").write_text("[")
        case _:
            (out / "static/board.css").write_text("mine")
    before = contents(tmp_path)
    refused = brain("board", "--out", out)
    assert (refused.code, contents(tmp_path)) == (2, before)
    assert "another folder" in refused.err


def test_it_needs_a_folder_outside_the_notes(brain, tmp_path):
    (tmp_path / "note.md").write_text("# A note\n\nWith a sentence.")
    brain("ingest", tmp_path)
    assert "--out DIR" in brain("board").err
    assert "among your notes" in brain("board", "--out", tmp_path / "board").err
    assert not (tmp_path / "board").exists()


def test_the_sample_workflow_uploads_what_its_command_writes(brain, tmp_path, monkeypatch):
    sample = Path(__file__).parents[2] / "examples/workflows/board.yml"
    *_, writing, upload = yaml.safe_load(sample.read_text())["jobs"]["build"]["steps"]
    brain("init", tmp_path / "checkout")
    monkeypatch.chdir(tmp_path / "checkout")
    assert brain(*shlex.split(writing["run"].replace("$RUNNER_TEMP", str(tmp_path)))[1:]).code == 0
    uploaded = Path(upload["with"]["path"].replace("${{ runner.temp }}", str(tmp_path)))
    assert (uploaded / "index.html").exists()
