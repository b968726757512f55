import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from organism.errors import BrainError
from organism.kernel.embedding.choose import embedder
from organism.organs.memory import indexing
from organism.organs.memory.fusion import fuse
from organism.organs.memory.lexical import WordHit
from organism.organs.memory.organ import MemoryOrgan

EXAMPLES = Path(__file__).parents[3] / "examples" / "notes"


class Watched:
    """The real model, which records what it embeds and can be made to fail."""

    def __init__(self, real):
        self.real, self.name, self.suits = real, real.name, real.suits
        self.embedded, self.allowed = [], 10**6

    def documents(self, texts, progress=None):
        if len(self.embedded) >= self.allowed:
            raise BrainError("The model broke.")
        self.embedded += texts
        return self.real.documents(texts, progress)

    def queries(self, texts):
        if not self.allowed:
            raise BrainError("The model broke.")
        return self.real.queries(texts)


@pytest.fixture
def model(embeddings, home):
    return Watched(embedder(home))


@pytest.fixture
def hybrid(home, model):
    organ = MemoryOrgan(home, readonly=False, embedder=model)
    yield organ
    organ.close()


@pytest.fixture
def three(save, notes):
    save("a.md", "# Cars\n\nThe automobile would not start, so a mechanic repaired its engine.")
    save("b.md", "# Otters\n\nOtters swim in the river and catch fish.")
    save("c.md", "# Bread\n\nKnead the dough, and bake it in a hot oven.")
    return [notes]


def sources(search):
    return [passage.source for passage in search.passages]


def test_a_synonym_matches_by_meaning(hybrid, three):
    hybrid.ingest(three)
    search = hybrid.search("fixing a broken vehicle")
    assert (search.mode, sources(search)[0]) == ("hybrid", "a.md")
    assert hybrid.search("fixing a broken vehicle", mode="lexical").passages == []
    assert sources(hybrid.search("vehicle", within=three[0] / "b.md")) == ["b.md"]


def test_found_holds_for_one_word_and_for_a_long_question(hybrid):
    hybrid.ingest([EXAMPLES])
    for query, covered in {
        "eviction": True,
        "eviction zzqx": True,
        "why are the tides weaker when the sun and the moon pull at right angles?": True,
        "volcanoes": False,
        "spring cleaning": False,
        "what size of frame should a tall person choose for a mountain bicycle?": False,
    }.items():
        assert hybrid.search(query).found == covered, query


def test_an_edit_or_a_rename_embeds_only_what_changed(hybrid, home, model, three, notes, save):
    hybrid.ingest(three)
    model.embedded.clear()
    (notes / "a.md").rename(notes / "z.md")
    save("b.md", "# Otters\n\nOtters swim in the river and catch fish.\n\n## Dens\n\nHolts.")
    (notes / "c.md").unlink()
    hybrid.ingest()
    assert model.embedded == ["Otters. Dens\nHolts."]
    db = sqlite3.connect(home.index / "notes.db")
    assert db.execute("SELECT count(*) FROM vectors").fetchone() == (3,)
    db.close()


def test_a_failed_embedding_is_reported_and_resumed(hybrid, model, three, monkeypatch):
    monkeypatch.setattr(indexing, "_BATCH", 1)
    model.allowed = 1
    report = hybrid.ingest(three)
    assert (report.unembedded, "The model broke." in report.notice) == (2, True)
    for query, source in {"engine": "a.md", "otters": "b.md", "dough": "c.md"}.items():
        search = hybrid.search(query)
        assert (search.found, sources(search)[0]) == (True, source)
        assert "not yet embedded: 2" in search.notice
    model.allowed = 10
    assert (hybrid.ingest().unembedded, len(model.embedded)) == (0, 3)
    assert hybrid.search("otters").notice is None


def test_each_way_of_losing_the_vectors_is_said(hybrid, memory, model, three):
    def reason(organ, query="otters"):
        search = organ.search(query, mode="hybrid")
        assert (search.mode, sources(search)) == ("lexical", ["b.md"])
        return search.notice

    memory.ingest(three)
    assert "turned off" in reason(memory)
    assert "not embedded" in reason(hybrid)
    hybrid.ingest()
    assert "query's language" in reason(hybrid, "¿dónde están los otters y qué es lo que comen?")
    model.allowed = 0
    assert "The model broke." in reason(hybrid)
    model.allowed, model.name = 10, "another"
    assert "another model" in reason(hybrid)
    hybrid.ingest()
    assert hybrid.search("otters").mode == "hybrid"


def test_a_language_that_the_model_does_not_suit_keeps_its_ranks(hybrid, model, three, save):
    save("es.md", "Las nutrias nadan en el río con sus crías.")
    save("he.md", "לוטרות שוחות בנהר ותופסות דגים בכל בוקר")
    hybrid.ingest(three)
    assert len(model.embedded) == 3
    for query, source in {"nutrias": "es.md", "לוטרות שוחות": "he.md"}.items():
        search = hybrid.search(query)
        assert (search.found, sources(search)[0]) == (True, source)


def test_fusion_never_moves_a_passage_that_has_no_vector():
    draw = random.Random(0)
    for _ in range(200):
        words = [WordHit(n, 200 - n) for n in range(draw.randrange(120))]
        near = [
            WordHit(n, draw.uniform(-0.2, 1)) for n in draw.sample(range(150), draw.randrange(150))
        ]
        fused = fuse(words, sorted(near, key=lambda hit: -hit.score))
        assert all(fused[n].passage == n for n, _ in words if n not in dict(near))
        assert sorted(dict(fused)) == sorted({*dict(words), *dict(near)})
        assert [hit.score for hit in fused] == sorted(dict(fused).values(), reverse=True)


def test_a_long_lived_reader_sees_another_ingest(hybrid, home, model, three, save):
    hybrid.ingest(three)
    reader = MemoryOrgan(home, readonly=True, embedder=model)
    assert not reader.search("volcano").found
    save("d.md", "# Volcano\n\nLava erupts from the crater.")
    hybrid.ingest()
    assert sources(reader.search("volcano", mode="lexical")) == ["d.md"]
    assert sources(reader.search("magma"))[0] == "d.md"
    reader.close()


def test_a_lexical_search_does_not_import_numpy(hybrid, home, three):
    hybrid.ingest(three)
    script = (
        "import sys; from organism.doors.cli.main import main;"
        f"where = ['--workspace', {str(home.root)!r}];"
        "code = main([*where, 'retrieval', 'otters', '--mode=lexical']);"
        "sys.exit(code or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def stored_vectors(home):
    with closing(sqlite3.connect(home.index / "notes.db")) as db:
        return [vector for (vector,) in db.execute("SELECT vector FROM vectors")]


@pytest.mark.parametrize("change", ["deleted", "private", "forgotten"])
def test_a_vector_goes_with_its_note_even_with_no_model(hybrid, memory, home, three, save, change):
    hybrid.ingest(three)
    hybrid.close()
    before = stored_vectors(home)
    if change == "forgotten":
        memory.forget(three[0])
    else:
        path = save("a.md", "---\nprivate: true\n---\n# Cars")
        if change == "deleted":
            path.unlink()
        memory.ingest()
    gone = set(before) - set(stored_vectors(home))
    assert len(gone) == (3 if change == "forgotten" else 1)
    on_disk = b"".join(file.read_bytes() for file in home.index.glob("notes.db*"))
    assert change == "deleted" or not any(vector in on_disk for vector in gone)


def test_a_note_erased_while_it_is_embedded_leaves_no_vector(hybrid, memory, model, home, three):
    def documents(texts, progress):
        (three[0] / "a.md").unlink()
        memory.ingest()
        return model.real.documents(texts, progress)

    model.documents = documents
    hybrid.ingest(three)
    assert len(stored_vectors(home)) == 2


def test_vectors_keep_their_passages_when_rows_are_renumbered(hybrid, home, three):
    hybrid.ingest(three)
    before = hybrid.search("fixing a broken vehicle")
    with closing(sqlite3.connect(home.index / "notes.db")) as db, db:
        db.execute("UPDATE vectors SET rowid = 100 - rowid")
        db.execute("UPDATE editions SET vectors = random()")
    assert hybrid.search("fixing a broken vehicle") == before


def test_an_alias_a_tag_or_a_property_is_found_however_far_the_text_is(hybrid, three, save):
    fields = "author: Ines Quarrie\naliases: [blade log]\ntags: [sculling]"
    save("d.md", f"---\n{fields}\n---\nA slow start, but worth it. Call resetShuttleCounter.")
    hybrid.ingest(three)
    for query in ("Quarrie", "blade log", "sculling", "shuttle"):
        search = hybrid.search(query)
        assert (search.mode, search.found, sources(search)[0]) == ("hybrid", True, "d.md")
    assert not hybrid.search("blade sharpening angle").found
