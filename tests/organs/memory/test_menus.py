import pytest

from organism.errors import InputError


@pytest.fixture
def menu(memory, notes):
    def menu(topic="notes"):
        memory.ingest([notes])
        entries = memory.subtopics(topic)
        for entry in entries:
            assert len(memory.passages(topic, entry.name)) == entry.passages
        return [entry.name for entry in entries]

    return menu


def test_a_summary_gives_the_chapters_and_their_order(menu, memory, save):
    for name in "abcd":
        save(f"src/{name}.md", f"# {name}\n\nText.")
    save("src/SUMMARY.md", "[Intro](d.md)\n- [`Sea`](c.md)\n  - [Seals](a.md)\n- [River](b.md)\n")
    assert menu() == ["Intro", "Sea", "River"]
    assert [p.source for p in memory.passages("Notes", "sea")] == ["src/c.md", "src/a.md"]
    with pytest.raises(InputError, match="Intro, Sea, River"):
        memory.passages("notes", "Lake")


def test_many_files_are_grouped_by_their_numbers(menu, save):
    for chapter in range(1, 13):
        for part in range(4):
            save(f"ch{chapter}-{part}.md", f"# Part {chapter}.{part}\n\nText.")
    assert menu() == [f"Part {chapter}.0" for chapter in range(1, 13)]


def test_daily_notes_are_grouped_by_month(menu, save):
    for day in range(36):
        save(f"2024-0{day % 3 + 1}-{day // 3 + 10}.md", "Text.")
    assert menu() == ["2024-01", "2024-02", "2024-03"]


def test_many_files_are_grouped_by_their_folders(menu, save):
    for number in range(36):
        save(f"sea/{('deep-water', 'reefs', 'shore')[number % 3]}/{number}.md", "Text.")
    assert menu("sea") == ["Deep water", "Reefs", "Shore"]


def test_a_hundred_chapters_become_ranges(menu, save):
    for number in range(1, 101):
        save(f"chapter-{number}.md", f"# Day {number}\n\nText.")
    assert menu() == [f"Day {number} – Day {number + 4}" for number in range(1, 101, 5)]


def test_shallow_material_uses_deeper_headings(menu, save):
    save("a.md", "# Verbs\n\n## Past\n\nA.\n\n## Future\n\nB.\n\n# Nouns\n\n## Plurals\n\nC.")
    assert menu() == ["Past", "Future", "Plurals"]


def test_role_lines_give_the_roles(menu, save):
    roles = ["Front-end Developer", "Tester", "Front-end Developer"]
    save("a.txt", "\n".join(f"Role: {role} - Topic: Tools" for role in roles))
    assert menu() == roles[:2]


def test_numbered_appendices_share_an_entry_when_the_menu_is_long(menu, save):
    for number in range(1, 21):
        save(f"ch{number}-0.md", f"# Part {number}\n\nText.")
        save(f"appendix-{number}.md", f"# Table {number}\n\nText.")
    assert menu() == ["Appendix", *(f"Part {number}" for number in range(1, 21))]


def test_a_note_made_private_leaves_the_menus_before_the_next_ingest(memory, notes, save):
    for name in ("Badgers", "Herons", "Otters", "Voles"):
        save(f"river/{name}.md", f"# {name}\n\nThey live here.")
    save("diagnosis/a.md", "# Results\n\nNot good.")
    memory.ingest([notes])
    for name in ("river/Herons.md", "diagnosis/a.md"):
        save(name, "---\nprivate: true\n---\nHidden.")
    [topic] = memory.topics()
    assert (topic.name.lower(), topic.passages) == ("river", 3)
    assert [entry.name for entry in memory.subtopics("river")] == ["Badgers", "Otters", "Voles"]
    assert memory.subtopics("diagnosis") == []
    with pytest.raises(InputError) as refusal:
        memory.subtopics("sea")
    assert "diagnosis" not in str(refusal.value).lower()
