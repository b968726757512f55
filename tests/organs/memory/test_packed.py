"""What is packed for a large index gives what a small one does, and keeps nothing erased."""

import random
import sqlite3
import zlib
from contextlib import closing

import numpy
import pytest

from organism.organs.memory import codes, postings, vectors
from organism.organs.memory.organ import MemoryOrgan

WORDS = [f"{a}{b}ock" for a in "bdfgl" for b in ("r", "l", "u", "o")] + ["colour", "color"]


class BagOfWords:
    """Its vectors share a large common part, as a real model's do, and fill no whole byte."""

    name = "bag"

    def suits(self, language):
        return True

    def documents(self, texts, progress=None):
        rows = numpy.array([sum(map(self._word, text.split())) for text in texts], numpy.float32)
        return rows / numpy.linalg.norm(rows, axis=1, keepdims=True)

    queries = documents

    def _word(self, word):
        return numpy.random.default_rng(zlib.crc32(word.encode())).normal(0.5, 1, 203)


@pytest.fixture
def packed(home, monkeypatch):
    monkeypatch.setattr(postings, "MANY_PASSAGES", 0)
    monkeypatch.setattr(postings, "_COMMON", 3)
    monkeypatch.setattr(postings, "_MOST_CHANGES", 12)
    monkeypatch.setattr(codes, "_FEW_LOOSE", 0)
    with closing(MemoryOrgan(home, readonly=False, embedder=BagOfWords())) as organ:
        yield organ


def sections(draw, count):
    return "".join(
        f"## Part {n}\n\nThe {' '.join(draw.choices(WORDS, k=6))}\n\n" for n in range(count)
    )


def ask(home, query):
    with closing(sqlite3.connect(home.index / "notes.db")) as db, db:
        return db.execute(query).fetchall()


def test_words_score_alike_packed_or_not_through_any_edits(packed, home, notes, save, monkeypatch):
    draw, states = random.Random(0), set()
    save("0.md", sections(draw, 30))
    for _ in range(16):
        path = notes / f"{draw.randrange(1, 5)}.md"
        if path.exists() and draw.random() < 0.2:
            path.unlink()
        else:  # One more word replaces a passage and erases nothing.
            save(
                path.name,
                f"{path.read_text().strip()} gloss" if path.exists() else sections(draw, 3),
            )
        packed.ingest([notes], embed=False)
        later = "SELECT 1 FROM indexed, postings_packed WHERE passage > last"
        states.add((bool(ask(home, later)), bool(ask(home, "SELECT 1 FROM postings_gone"))))
        asked = [
            {"query": " ".join([*draw.sample(WORDS, 3), "colour gloss zzqx"]), "within": within}
            for within in (None, notes / "0.md")
        ]
        large = [packed.search(k=20, mode="lexical", **each) for each in asked]
        with monkeypatch.context() as patch, closing(MemoryOrgan(home, readonly=True)) as small:
            patch.setattr(postings, "MANY_PASSAGES", 10**6)
            assert [small.search(k=20, mode="lexical", **each) for each in asked] == large
    assert states == {(False, False), (True, False), (True, True)}


def test_the_codes_find_what_an_exact_scan_does(packed, home, notes, save, monkeypatch):
    draw = random.Random(0)
    save("a.md", sections(draw, 150))
    packed.ingest([notes])
    ask(home, "UPDATE sqlite_sequence SET seq = 9000")  # Past a block with no passage.
    save("b.md", sections(draw, 150))
    packed.ingest()
    assert ask(home, "SELECT block, waiting FROM codes ORDER BY 1") == [(0, 0), (2, 0)]
    queries = BagOfWords().queries([" ".join(draw.sample(WORDS, 4)) for _ in range(20)])

    def nearest(rescored, scope=None):
        monkeypatch.setattr(vectors, "_RESCORED", rescored)
        with packed._snapshot() as db:
            index = vectors.VectorIndex(db, ["en"])
            return [index.compare(db, query, 3, scope, [7]) for query in queries]

    exact = nearest(300)
    assert all(7 in dict(hits) for hits in exact)
    assert nearest(20) == exact
    assert nearest(20, {*range(100)}) == nearest(300, {*range(100)}) != exact
    ask(home, "DELETE FROM codes WHERE block = 0")  # As when an ingest is killed before its end.
    assert nearest(20) == exact


def test_a_stored_block_gives_way_to_any_change(packed, home, notes, save):
    save("a.md", "# Otters\n\nThey swim in the river.")
    packed.ingest([notes])
    save("b.md", "# Bread\n\nKnead the dough.")
    assert packed.ingest(embed=False).unembedded == 1
    assert ask(home, "SELECT waiting FROM codes") == [(1,)]
    assert packed.ingest().unembedded == 0
    search = packed.search("Knead the dough.")
    assert (search.mode, search.notice, len(search.passages)) == ("hybrid", None, 2)


def test_an_erased_note_leaves_no_code_and_no_list(packed, home, notes, save):
    save("a.md", sections(random.Random(0), 5))
    secret = save("b.md", "# Plans\n\nThe quokka, the quokka and the quokka.")
    packed.ingest([notes])
    [(centre, bits)] = ask(home, "SELECT centre, bits FROM codes")
    assert ask(home, "SELECT 1 FROM postings WHERE term = 'quokka'")
    secret.unlink()
    packed.ingest(embed=False)
    on_disk = b"".join(file.read_bytes() for file in home.index.iterdir())
    assert not any(trace in on_disk for trace in (b"quokka", centre, bits))
    assert ask(home, "SELECT 1 FROM postings")
    assert not ask(home, "SELECT 1 FROM postings_gone")
