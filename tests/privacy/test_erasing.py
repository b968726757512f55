import pytest

from organism.organs.memory import removals
from tests.privacy.vault import MARKER, NOTE, SECRET, TAKINGS


def saved_with_it(vault):
    return sorted(name for name, data in vault.backup().items() if MARKER.encode() in data.lower())


@pytest.fixture
def lesson(vault):
    """A lesson on the note that is left unfinished, after the sentence was asked about."""
    vault.save("neap.md", f"# Neap tides\n\n{SECRET}\n")
    vault.brain("journey", "--no-model", "--thread", "t")
    for said in ("teach me about neap tides", "no idea"):
        vault.brain("journey", "--no-model", "--thread", "t", "--say", said)
    assert MARKER in vault.brain("mastery", "--anki").out
    assert "state.db" in vault.holding(".brain")


@pytest.mark.parametrize("how", [*TAKINGS, "forgotten"])
def test_a_lesson_leaves_no_word_of_a_note_that_is_taken_back(vault, lesson, how):
    vault.take_back(how)
    assert MARKER not in vault.brain("mastery", "--anki").out
    assert saved_with_it(vault) == []
    vault.brain("ingest")
    assert vault.holding(".brain") == []
    assert vault.holding(".brain", "(erased: it quoted")
    assert vault.brain("journey", "--no-model", "--thread", "t").code == 0
    assert vault.brain("runs").code == 0


def test_a_sealed_card_returns_with_its_note(vault, lesson):
    cards = vault.brain("mastery", "--anki").out
    vault.take_back("marked")
    assert "Retired " in vault.brain("journey", "--no-model").out
    vault.save("neap.md", f"# Neap tides\n\n{SECRET}\n")
    assert "Retired " not in vault.brain("journey", "--no-model").out
    assert vault.brain("mastery", "--anki").out == cards


def test_a_move_erases_nothing(vault, lesson):
    (vault.folder / "neap.md").rename(vault.folder / "weak.md")
    vault.brain("ingest")
    assert not vault.holding(".brain", "(erased: it quoted")
    assert MARKER in vault.brain("mastery", "--anki").out


@pytest.mark.parametrize("how", ["moved and excluded", "commented out", "deleted"])
def test_a_backup_keeps_your_article_whole_and_no_other_copy(vault, how):
    article = vault.write("--no-model")
    vault.take_back(how)
    assert saved_with_it(vault) == [f"articles/{article.name}"]
    assert f"articles/{article.name} is whole" in vault.brain("backup", vault.folder / "b.zip").out
    [research] = [data for name, data in vault.backup().items() if name.endswith("/research.md")]
    assert b"strongest tide" in research
    assert "research.md" in vault.holding("mind")  # The workspace itself is as it was.


def test_a_deleted_sentence_leaves_the_index_file(vault):
    vault.save("neap.md", NOTE.replace(SECRET, ""))
    vault.brain("ingest")
    assert vault.holding(".brain") == []


def test_an_erasure_that_is_cut_off_is_finished_by_the_next_ingest(vault, lesson, monkeypatch):
    vault.take_back("deleted")
    with monkeypatch.context() as patch:
        patch.setattr(removals, "hand_over", lambda *_: None)
        vault.brain("ingest")
    vault.brain("ingest")
    assert vault.holding(".brain") == []


def test_no_workspace_is_read_as_notes(vault):
    vault.save("old/brain.toml", "")
    vault.save("old/articles/tides.md", "# Tides\n\nAn article of ours.\n")
    vault.save("old/site/index.html", "<p>An article of ours.</p>")
    vault.save("old/ideas.md", "# Ideas\n\nA note beside it.\n")
    assert vault.brain("ingest", "--json").json["added"] == 1


@pytest.mark.parametrize("settings", [".obsidian-mobile", ".config-work"])
def test_every_folder_of_obsidians_settings_excludes(vault, settings):
    vault.save(".vscode/app.json", "[")
    vault.save(f"{settings}/app.json", '{"userIgnoreFilters": ["neap"]}')
    assert vault.brain("ingest", "--json").json["removed"] == 1


@pytest.mark.parametrize("fields", ["publish: false", "publish: false\npublic: true"])
def test_publish_false_is_not_public(vault, fields):
    vault.save("neap.md", f"---\n{fields}\n---\n{NOTE}")
    vault.brain("ingest")
    assert not vault.brain("retrieval", MARKER, "--json").json["passages"][0]["public"]


def test_a_verdict_does_not_repeat_a_sentence_whose_source_a_backup_left_out(vault):
    article = vault.write("--no-model")
    for source in vault.workspace.glob("mind/*/*/sources/*.md"):
        if MARKER in source.read_text():
            source.unlink()
    stopped = vault.brain("publish", article, "--to", "site", "--json")
    assert (MARKER in article.read_text(), stopped.json["verdict"]) == (True, "RED")
    assert MARKER not in stopped.out
