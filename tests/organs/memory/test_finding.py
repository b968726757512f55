"""A note is found by whatever its writer would call it, and by its links, tags and dates."""

from datetime import date

import pytest

from organism import InputError

BLOCK = "64f0c1d2-aaaa-4bbb-8ccc-0123456789ab"


@pytest.mark.parametrize(
    ("name", "text", "query"),
    [
        ("a.md", "Call flushPendingWrites before exit.", "pending"),
        ("a.md", "The add-on syncs contacts.", "addon"),
        ("a.md", "The addon syncs contacts.", "add-on"),
        ("a.md", "Gödel showed it.", "Godel"),
        ("a.md", "Try the pâté and crêpes.", "pate crepes"),
        ("a.md", "Keep TTLs short.", "ttl"),
        ("a.md", "Export a PDF.", "PDFs"),
        ("Axolotl.md", "", "axolotl"),
        ("a.md", "---\nauthor: Ines Quarrie\n---\nA slow start.", "Quarrie"),
        ("a.md", "---\nphone: 555-0101\n---\nKeeps the boatyard.", "phone"),
        ("a.md", "---\ntitle: Oars: a repair\naliases: [blade log]\n---\nGlue it.", "blade log"),
        ("a.md", "alias:: spring line\n\n- Leads aft from the bow.", "spring line"),
    ],
)
def test_a_note_is_found_by_other_forms_and_by_its_properties(
    memory, notes, save, name, text, query
):
    save(name, text)
    save("Bread.md", "The dough rests overnight.")
    memory.ingest([notes])
    found = memory.search(query)
    assert (found.found, found.passages[0].source) == (True, name)


def test_a_note_that_is_private_in_a_second_block_is_kept_out(memory, notes, save):
    save("safe.md", "---\nid: 7\n---\n\n---\nprivate: true\n---\nThe code is marmot.")
    save("Bread.md", "The dough rests overnight.")
    memory.ingest([notes])
    assert memory.search("marmot").passages == []
    with pytest.raises(InputError, match="no note called"):
        memory.note("safe")


def test_a_block_reference_reads_as_its_block_in_the_same_note_or_another(memory, notes, save):
    save("Kiln.md", f"- Cone 6 is 1222 degrees.\n  id:: {BLOCK}\n- Recall: (({BLOCK}))\n")
    save("Glaze.md", f"- It melts since (({BLOCK}))\n")
    memory.ingest([notes])
    for name, line in (("Kiln", "Recall: Cone 6 is 1222"), ("Glaze", "since Cone 6 is 1222")):
        [passage] = memory.note(name).passages
        assert line in passage.text
        assert BLOCK not in passage.text


def test_an_excerpt_keeps_the_items_of_a_list_apart(memory, notes, save):
    save("shed.md", "- red paint\n- no primer\n\nIt is a\ndry shed.\n\nLock it\n")
    memory.ingest([notes])
    [hit] = memory.search("paint").passages
    assert hit.excerpt == "red paint · no primer · It is a dry shed. Lock it"


def test_an_org_link_leads_to_the_id_of_a_file_or_a_headline(memory, notes, save):
    drawer = ":PROPERTIES:\n:ID: {}\n:END:\n".format
    save("kiln.org", f"{drawer('k-1')}#+title: Kiln\n* Venting\n{drawer('k-2')}Open the damper.\n")
    save("glaze.org", "Fire it in [[id:k-1][the kiln]].\n")
    save("fumes.org", "See [[id:k-2][venting]].\n")
    memory.ingest([notes])
    assert memory.note("glaze").links == memory.note("fumes").links == ["kiln.org"]
    assert memory.note("k-2").backlinks == ["fumes.org", "glaze.org"]
    assert "Fire it in the kiln." in memory.search("fire").passages[0].excerpt


def test_an_embed_whose_name_looks_like_a_files_is_the_note(memory, notes, save):
    save("Vue.js.md", "It renders templates.")
    save("Stack.md", "The front end:\n\n![[Vue.js]]\n")
    memory.ingest([notes])
    assert "It renders templates." in memory.note("Stack").text


@pytest.mark.parametrize("name", ["Jobs.md", "Jobs.org"])
def test_a_bullet_may_be_followed_by_a_no_break_space(memory, notes, save, name):
    save(name, "-\xa0[ ] sieve the glaze\n")
    memory.ingest([notes])
    assert memory.search("", tasks=True).passages[0].excerpt == "[ ] sieve the glaze"


def test_a_name_that_two_notes_share_asks_for_the_path(memory, notes, save):
    save("home/Plan.md", "Paint the shed.")
    save("work/Plan.md", "Hire a clerk.")
    memory.ingest([notes])
    with pytest.raises(InputError, match="2 notes are called"):
        memory.note("plan")
    assert memory.note("work/Plan").text == "Hire a clerk."


@pytest.fixture
def diary(memory, notes, save):
    save("2025-03-01.md", "- sowed leeks #garden/veg\n- [ ] order netting\n")
    save("2025-03-08.md", "- thinned leeks, see [[Leek rust]]\n- [x] oil the shears\n")
    save("Leek rust.md", "---\ndate: 2025-02-10\ntags: [Garden]\n---\nOrange spots on leeks.")
    save("Gardening.md", "---\ndate: 2024-01-01\n---\n- [ ] ~~dig a pond~~\n- #gardening books\n")
    memory.ingest([notes])
    return memory


@pytest.mark.parametrize(
    ("query", "filters", "sources"),
    [
        ("", {"tags": ["#garden"]}, ["2025-03-01.md", "Leek rust.md"]),
        ("", {"tags": ["garden/veg"]}, ["2025-03-01.md"]),
        ("", {"since": date(2025, 3, 1)}, ["2025-03-08.md", "2025-03-01.md"]),
        ("leeks", {"until": date(2025, 2, 10)}, ["Leek rust.md"]),
        ("", {"links_to": "leek rust"}, ["2025-03-08.md"]),
        ("", {"tasks": True}, ["2025-03-01.md"]),
        ("", {"tasks": True, "since": date(2025, 3, 2)}, []),
    ],
)
def test_filters_work_alone_and_together(diary, query, filters, sources):
    found = diary.search(query, **filters)
    assert [passage.source for passage in found.passages] == sources
    assert found.found == bool(sources)
