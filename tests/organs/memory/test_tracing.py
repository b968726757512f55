import shutil

import pytest

SPRING = "Spring tides come when the Sun and the Moon pull in line. They follow each full moon."
NEAP = "Neap tides come at the quarter moons, when the two pulls stand at right angles."
REST = "A harbour's tables give the height of every high water for the whole year ahead. " * 2
NOTE = f"# Tides\n\n{SPRING}\n\n## Neaps\n\n{NEAP}\n\n## Tables\n\n{REST}\n"
MARKED = f"---\nprivate: true\n---\n{NOTE}"


@pytest.fixture(autouse=True)
def ingested(memory, notes, save, home):
    save("tides.md", NOTE)
    save("winds.md", "# Winds\n\nA sea breeze blows onshore when the land is the warmer.\n")
    home.create()
    home.settings_file.write_text('[notes]\nexclude = ["diary/"]\n')
    memory.ingest([notes], public=True)


@pytest.fixture(params=["no ingest", "ingest", "rebuilt index"])
def trace(request, memory, home):
    def trace(text=SPRING):
        if request.param == "rebuilt index":
            shutil.rmtree(home.index)
        if request.param != "no ingest":
            memory.ingest()
        return memory.trace([("tides.md", text)])[0]

    return trace


@pytest.mark.parametrize(
    ("name", "text", "privacy"),
    [
        ("tides.md", NOTE, "public"),
        ("sea/moon.md", NOTE, "public"),
        ("sea/moon.md", NOTE.replace(" and the", "\r\nand the"), "public"),
        ("sea/moon.md", f"---\npublic: false\n---\n{NOTE}", "private"),
        ("sea/moon.md", MARKED, "withheld"),
        ("tides.md", MARKED, "withheld"),
        ("diary/moon.md", NOTE, "withheld"),
        (".hidden/moon.md", NOTE, "withheld"),
        ("moon.md", NOTE.replace(SPRING, f"%%{SPRING}%%"), "withheld"),
    ],
)
def test_a_note_is_found_wherever_it_went(notes, save, trace, name, text, privacy):
    (notes / "tides.md").unlink()
    save(name, text)
    found = trace()
    assert (found.source, found.privacy) == (name, privacy)
    assert found.text == ("" if privacy == "withheld" else SPRING)
    assert found.unchanged == found.may_go("model") == (privacy != "withheld")
    assert found.may_go("target") == (privacy == "public")


def test_a_note_in_the_bin_is_gone(notes, save, trace):
    (notes / "tides.md").rename(save(".trash/tides.md", ""))
    assert trace().privacy == "gone"


def test_a_private_copy_does_not_close_the_note_that_stayed(save, trace):
    save("diary/tides.md", NOTE)
    assert trace().privacy == "public"


def test_of_two_that_it_could_be_the_stricter_counts(notes, save, trace):
    (notes / "tides.md").rename(notes / "one.md")
    save("diary/other.md", NOTE)
    assert trace().privacy == "withheld"


def test_a_new_note_under_the_old_name_is_not_taken_for_it(save, trace):
    save("tides.md", "# Tides\n\nSee the almanac.\n")
    save("moon.md", NOTE)
    assert (trace().source, trace().unchanged) == ("moon.md", True)
    save("moon.md", MARKED)
    assert trace().privacy == "withheld"


@pytest.mark.parametrize("elsewhere", [False, True])
def test_one_sentence_is_taken_back(save, trace, elsewhere):
    first, last = SPRING.split(" They")
    save("tides.md", NOTE.replace(f"They{last}", "" if elsewhere else f"<!-- They{last} -->"))
    if elsewhere:
        save("diary/today.md", f"They{last}")
    found = trace()
    assert (found.privacy, found.text.strip(), found.withheld) == ("public", first, [f"They{last}"])


def test_a_correction_is_a_change_and_no_secret(save, trace):
    save("tides.md", NOTE.replace("each full", "each new"))
    found = trace()
    assert (found.privacy, found.text, found.unchanged) == ("public", SPRING, False)


def test_history_finds_a_note_that_no_longer_says_it(memory, notes, save, home):
    (notes / "tides.md").rename(notes / "second.md")
    memory.ingest()
    (notes / "second.md").unlink()
    save("third.md", NOTE.replace(SPRING, "Rewritten."))
    for _ in range(2):
        [found] = memory.trace([("tides.md", SPRING)])
        assert (found.source, found.privacy, found.unchanged) == ("third.md", "public", False)
        memory.ingest()
    (notes / "third.md").rename(save("diary/unmentionable.md", ""))
    memory.ingest()
    assert memory.trace([("tides.md", SPRING)])[0].privacy == "withheld"
    assert b"unmentionable" not in (home.index / "notes.db").read_bytes()


def test_a_note_that_only_embeds_another_is_known_by_its_bytes(memory, notes, save):
    save("index.md", "![[winds]]\n")
    memory.ingest()
    quote = ("index.md", memory.note("index.md").passages[0].text)
    (notes / "index.md").rename(notes / "home.md")
    assert memory.trace([quote])[0].source == "home.md"


def test_an_unplugged_disk_is_not_a_deletion_and_forgetting_is(memory, notes):
    notes.rename(notes.with_name("away"))
    [found] = memory.trace([("tides.md", SPRING)])
    assert (found.privacy, found.may_go("backup"), found.may_go("target")) == ("unknown", 1, 0)
    memory.forget(notes)
    assert memory.trace([("tides.md", SPRING)])[0].privacy == "gone"
