import json
import unicodedata

import pytest

from organism.errors import InputError

SECRET = "Otters know zanzibar."


def sources(memory):
    return {p.source for topic in memory.topics() for p in memory.passages(topic.name)}


def exclude(home, *patterns):
    home.root.mkdir(exist_ok=True)
    home.settings_file.write_text(f"[notes]\nexclude = {json.dumps(patterns)}\n")


def on_disk(home):
    return b"".join(file.read_bytes() for file in home.index.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    "pattern",
    ["café", "Café/", "café/**", "./café", "café\\b.md", "b.*", "notes/café", "{notes}/café/*"],
)
def test_a_pattern_excludes_however_it_is_typed(memory, home, notes, save, pattern):
    save("a.md", "Otters swim.")
    save(unicodedata.normalize("NFD", "café/b.md"), SECRET)
    exclude(home, pattern.format(notes=notes))
    memory.ingest([notes])
    assert sources(memory) == {"a.md"}


def test_naming_an_excluded_path_does_not_let_it_in(memory, home, notes, save):
    exclude(home, "diary/")
    for path in (save("diary/a.md", SECRET), notes / "diary"):
        assert "excluded" in memory.ingest([path]).skipped[0].reason
    assert sources(memory) == set()


def test_gitignore_files_nest_and_apply_from_above(memory, notes, save, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text("*.tmp.md\nbuild/\n")
    save("sea/.gitignore", "\ufeff/b.md\r\n!keep.tmp.md\r\n!\r\n")
    kept = {"b.md", "sea/keep.tmp.md", "sea/deep/b.md"}
    for name in (*kept, "a.tmp.md", "build/c.md", "sea/b.md"):
        save(name, "Otters swim.")
    memory.ingest([notes])
    assert sources(memory) == kept


@pytest.mark.parametrize("rule", ["notes", "notes/", "/notes/*", "*"])
def test_a_named_folder_is_read_though_git_ignores_it(memory, notes, save, tmp_path, rule):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text(rule)
    save("sea/a.md", "Otters swim.")
    assert memory.ingest([notes]).added == 1


def test_obsidians_excluded_files_hold_for_a_folder_inside_the_vault(memory, notes, save):
    save(".obsidian/app.json", json.dumps({"userIgnoreFilters": ["sea/Diary/", r"/-\d+\.md$/"]}))
    for name in ("sea/a.md", "sea/diary/b.md", "sea/c-12.md"):
        save(name, "Otters swim.")
    memory.ingest([notes / "sea"])
    assert sources(memory) == {"a.md"}
    save(".obsidian/app.json", "{")
    with pytest.raises(InputError, match=r"app\.json"):
        memory.ingest()


@pytest.mark.parametrize("way", ["front matter", "exclude", "obsidian", "forget"])
def test_a_withdrawn_note_is_hidden_at_once_and_then_erased(memory, home, notes, save, way):
    save("a.md", "Otters swim.")
    save("b.md", SECRET)
    memory.ingest([notes], public=True)
    assert memory.search("zanzibar").found
    assert b"zanzibar" in on_disk(home)
    {
        "front matter": lambda: save("b.md", f"---\nprivate: true\n---\n{SECRET}"),
        "exclude": lambda: exclude(home, "b.md"),
        "obsidian": lambda: save(".obsidian/app.json", '{"userIgnoreFilters": ["b.md"]}'),
        "forget": lambda: memory.forget(notes),
    }[way]()
    result = memory.search("zanzibar")
    assert (result.found, result.passages) == (False, [])
    assert "b.md" not in sources(memory)
    assert memory.standing(["b.md"])["b.md"] != "public"
    memory.ingest()
    assert b"anzibar" not in on_disk(home)


def test_an_included_file_is_followed_and_withdrawn(memory, home, notes, save):
    save("a.md", "Otters swim.\n\n{{#include parts/b.rs}}\n")
    save("parts/b.rs", "Voles dig.")
    memory.ingest([notes])
    save("parts/b.rs", SECRET)
    assert memory.search("otters").passages[0].stale
    assert memory.ingest().updated == 1
    assert memory.search("zanzibar").found
    exclude(home, "parts")
    assert memory.search("zanzibar").passages == []
    memory.ingest()
    assert b"anzibar" not in on_disk(home)
    assert memory.ingest().unchanged == 1
    exclude(home)
    memory.ingest()
    assert memory.search("zanzibar").found


def test_standing_follows_the_disk_without_an_ingest(memory, notes, save):
    for name in "abcd":
        save(f"{name}.md", "Otters swim.")
    memory.ingest([notes], public=True)
    save("b.md", "Otters dive.")
    save("c.md", "---\npublic: false\n---\nOtters swim.")
    (notes / "d.md").unlink()
    found = memory.standing([f"{name}.md" for name in "abcde"])
    assert list(found.values()) == ["public", "public", "private", "gone", "gone"]
