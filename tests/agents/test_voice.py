"""`brain ingest --voice`."""

import json
from pathlib import Path

import pytest

from organism.packs.writing.voice import few_shot, profiles
from tests.servers.anthropic import Reply

PIECE = (
    "I painted the {0} last week, and I chose the colour badly.[^1] A robust primer would have "
    "saved me. You can't hurry a {0}, whatever the tin says about drying in an hour. Buy the "
    "good brush.\n\n![The {0}](photos/{0}.png)\n\n[^1]: It was green.\n"
)


@pytest.fixture
def blog(tmp_path):
    folder = tmp_path / "blog"
    folder.mkdir()
    (folder / "door.md").write_text("---\ntitle: The Door\n---\n" + PIECE.format("door"))
    (folder / "shed.md").write_text(PIECE.format("shed"), encoding="utf-16")
    (folder / "stub.md").write_text("To do.")
    return folder


def test_a_voice_is_measured_and_style_holds_writing_to_it(brain, blog, workspace, tmp_path):
    done = brain("ingest", blog, "--voice", "diy", "--no-model", "--json").json
    assert done["voice"]["pieces"] == 2
    assert [Path(each["path"]).name for each in done["skipped"]] == ["stub.md"]
    profile = profiles.load(workspace, "diy")
    assert (profile.rules.allowed, profile.rules.preferred) == (["robust"], {"color": "colour"})
    assert '50% speak as "I"' in profile.prose
    assert brain("style", blog / "door.md", "--profile", "diy", "--json").json["issues"] == []
    (tmp_path / "new.md").write_text(f"The color {'is very ' * 15}loud.")
    issues = brain("style", tmp_path / "new.md", "--profile", "diy", "--json").json["issues"]
    assert {issue["rule"] for issue in issues} == {"preferred-term", "sentence-length"}


def test_examples_lose_their_footnotes_and_images(brain, blog, workspace):
    brain("ingest", blog, "--voice", "diy")
    post, article = (piece for _, piece in few_shot.load(workspace, "diy", "post"))
    assert post == PIECE.format("shed").partition("\n")[0].replace("[^1]", "")
    assert article.startswith("# The Door\n\nI painted")


def test_a_long_piece_is_cut_at_a_paragraph_and_says_so(brain, tmp_path, workspace):
    (tmp_path / "long.md").write_text((PIECE.format("gate").partition("\n")[0] + "\n\n") * 60)
    brain("ingest", tmp_path / "long.md", "--voice", "diy")
    ((request, piece),) = few_shot.load(workspace, "diy", "article")
    assert "the opening of" in request
    assert 4000 < len(piece) <= 5000
    assert piece.endswith("good brush.")


def test_past_writing_does_not_become_notes(brain, blog):
    assert "none can be cited" in brain("ingest", blog, "--voice", "diy").out
    assert brain("ingest", "--list", "--json").json["folders"] == []


def test_the_model_describes_the_voice_and_cannot_ban_what_the_writer_says(
    brain, blog, claude, workspace
):
    (blog / ".gitignore").write_text("diary.md")
    (blog / "diary.md").write_text(PIECE.format("secret"))
    parts = {"structure": "Open on a blunder.", "terminology": "Trade words.", "character": "Wry."}
    claude.queue(json.dumps(parts | {"banned": ["synergy", "Primer", " "]}))
    assert brain("ingest", blog, "--voice", "diy").code == 0
    profile = profiles.load(workspace, "diy")
    assert all(text in profile.prose for text in parts.values())
    assert profile.rules.banned == ["synergy"]
    sent = json.dumps(claude.finished)
    assert "painted the shed" in sent
    assert "secret" not in sent


def test_the_measurements_are_saved_when_the_model_refuses(brain, blog, claude, workspace):
    claude.queue(Reply(stop="refusal"))
    assert "The model failed" in brain("ingest", blog, "--voice", "diy").out
    assert profiles.load(workspace, "diy").rules.max_sentence_words == 25


def test_drafting_again_keeps_an_edited_profile(brain, blog, workspace):
    brain("ingest", blog, "--voice", "diy")
    (workspace / "profiles" / "diy.md").write_text("My own words.")
    (kept,) = brain("ingest", blog, "--voice", "diy", "--json").json["voice"]["earlier"]
    assert Path(kept).read_text() == "My own words."


def test_chinese_gets_no_limits_in_words(brain, tmp_path, workspace):
    (tmp_path / "潮.md").write_text("月亮的引力使海水每天上涨两次，也下落两次。" * 3)
    assert brain("ingest", tmp_path / "潮.md", "--voice", "潮").code == 0
    profile = profiles.load(workspace, "潮")
    assert profile.rules.max_sentence_words is None
    assert "57 characters" in profile.prose


def test_bad_requests_cost_nothing(brain, blog, claude, workspace):
    for args, cause in (
        (("--voice", "diy"), "needs your writing"),
        ((blog, "--voice", "../diy"), "cannot name a profile"),
        ((blog, "--voice", "diy", "--public"), "indexes nothing"),
        ((blog / "none", "--voice", "diy"), "no file or folder"),
        ((blog / "stub.md", "--voice", "diy"), "under 30 words"),
    ):
        refused = brain("ingest", *args)
        assert refused.code == 2
        assert cause in refused.out + refused.err
    assert claude.requests == []
    assert not (workspace / "profiles" / "diy.md").exists()
