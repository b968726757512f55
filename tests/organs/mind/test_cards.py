from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from organism.agents.conductors.journey.upkeep import reconcile

from organism import InputError, Question
from organism.kernel.brain import Brain
from organism.packs.learning import cards
from organism.packs.learning.edits import same_fact
from organism.workspace import Workspace

FACT = "Neap tides occur twice a month, when the Sun and Moon pull at right angles."
NOTE = f"# Neaps\n\nSailors watch the calendar. {FACT} Currents slacken.\n"


def cloze(fact=FACT, answer="right angles", **more):
    fields = {"kind": "cloze", "text": f"Fill the gap: {fact.replace(answer, '_____')}"}
    fields |= {"topic": "sea", "subtopic": "Neaps", "passage": "p", "source": "sea/neaps.md"}
    return Question(**fields | {"answer": answer, "evidence": fact} | more)


@pytest.fixture
def body(workspace):
    with Brain(Workspace(workspace)) as brain:
        yield brain.organs


@pytest.fixture
def later(monkeypatch):
    def move(**span):
        moment = (datetime.now(UTC) + timedelta(**span)).isoformat(timespec="microseconds")
        monkeypatch.setattr(cards, "now", lambda: moment)

    return move


def test_a_miss_comes_back_soon_a_hit_later_and_an_unrated_card_never(body, later):
    mind = body.mind
    missed, hit, _ = (mind.add_card(cloze(answer=term)) for term in ("Neap", "Moon", "month"))
    mind.rate_card(missed.id, "again", "run")
    mind.rate_card(hit.id, "good", "run")
    assert (len(mind.cards()), mind.cards(due=True)) == (3, [])
    later(hours=1)
    assert [card.id for card in mind.cards(due=True)] == [missed.id]
    later(days=30)
    assert (mind.count_due(), [c.id for c in mind.cards(due=True, limit=1)]) == (2, [missed.id])


def test_intervals_grow_and_a_run_rates_once(body, later):
    card = body.mind.add_card(cloze())
    first = body.mind.rate_card(card.id, "good", "one")
    assert body.mind.rate_card(card.id, "again", "one") == first
    later(days=3)
    second = body.mind.rate_card(card.id, "good", "two")
    assert second.reviews == 2
    assert second.due > datetime.now(UTC) + timedelta(days=8)


def test_rating_an_unknown_card_is_a_clear_error(body):
    with pytest.raises(InputError, match="no card"):
        body.mind.rate_card("nope", "good", "run")


def test_the_same_question_reuses_its_card(body):
    card = body.mind.add_card(cloze())
    for again in (
        cloze(kind="choice", options=["right angles", "perigee"]),
        cloze(FACT.replace("occur", "ocurr"), passage="edited"),
        cloze(source="moved.md"),
    ):
        assert body.mind.add_card(again).id == card.id
    assert body.mind.add_card(cloze(FACT.replace("twice", "once"))).id != card.id


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Teh cache evicts the oldest entry.", "The cache evicts the oldest entry.", True),
        ("The cache evicts the oldest entry.", "The cache simply evicts the oldest entry!", True),
        ("It doesn't evict pinned entries.", "It does not evict pinned entries.", True),
        ("The cache evicts the oldest entry.", "The cache evicts the largest entry.", False),
        ("The cache does evict old entries.", "The cache does not evict old entries.", False),
        ("Entries live for 60 seconds here.", "Entries live for 90 seconds here.", False),
        ("It is checked before each read.", "It is checked after each read.", False),
        ("The binding is mutable by default.", "The binding is immutable by default.", False),
        ("The loop runs while n < limit.", "The loop runs while n > limit.", False),
        ("The Moon pulls the sea.", "The sea pulls the Moon.", False),
    ],
)
def test_a_small_edit_is_told_from_another_fact(old, new, same):
    assert same_fact(old, new) is same


@pytest.fixture
def study(body, tmp_path):
    """A rated card on a real note, and `refresh`, which does what the journey does."""
    notes = tmp_path / "notes"
    for name, text in {"sea/neaps.md": NOTE, "sky/sun.md": "# Sun\n\nIt is a star.\n"}.items():
        (notes / name).parent.mkdir(parents=True)
        (notes / name).write_text(text)
    body.memory.ingest([notes])
    [passage], [entry] = body.memory.passages("sea"), body.memory.subtopics("sea")
    tie = {"passage": passage.id, "subtopic": entry.name}
    body.mind.rate_card(body.mind.add_card(cloze(**tie)).id, "good", "run")

    def refresh():
        body.memory.ingest()
        return reconcile(body)

    [card] = body.mind.cards()
    return SimpleNamespace(notes=notes, note=notes / "sea/neaps.md", card=card, refresh=refresh)


def kept(body, study):
    [card] = body.mind.cards()
    assert (card.id, card.reviews, card.due) == (study.card.id, 1, study.card.due)
    place = card.question.topic, card.question.subtopic
    assert card.question.passage in [passage.id for passage in body.memory.passages(*place)]
    return card.question


def test_the_wording_follows_a_small_edit(body, study):
    fact = FACT.replace("occur", "usually ocurr").replace("angles", "angels")
    study.note.write_text(NOTE.replace(FACT, fact))
    assert study.refresh() == 0
    question, expected = kept(body, study), cloze(fact, "right angels")
    for field in ("text", "answer", "evidence"):
        assert getattr(question, field) == getattr(expected, field)


def test_a_card_follows_a_note_that_is_moved_retitled_and_edited(body, study):
    study.note.unlink()
    moved = NOTE.replace("# Neaps", "# Weak tides").replace("twice a", "twice  a")
    (study.notes / "sky/weak.md").write_text(moved)
    assert study.refresh() == 0
    question = kept(body, study)
    assert (question.source, question.topic) == ("sky/weak.md", "sky")


def test_an_empty_index_retires_nothing_and_a_rebuilt_one_keeps_history(body, study, workspace):
    body.memory.close()
    for file in Workspace(workspace).index.glob("notes.db*"):
        file.unlink()
    assert (body.memory.topics(), reconcile(body), study.refresh()) == ([], 0, 0)
    assert kept(body, study) == study.card.question


@pytest.mark.parametrize(
    "fact", ["", FACT.replace("twice", "once"), FACT.replace(" at right angles", "")]
)
def test_a_lost_fact_retires_its_card_until_it_returns(body, study, fact):
    study.note.write_text(NOTE.replace(FACT, fact))
    assert (study.refresh(), body.mind.cards(), study.refresh()) == (1, [], 0)
    (study.notes / "sky/again.md").write_text(f"# Again\n\n{FACT}\n")
    assert study.refresh() == 0
    assert kept(body, study).source == "sky/again.md"


def test_a_missing_folder_retires_nothing(body, study, tmp_path):
    (tmp_path / "other.md").write_text("# Other\n\nSomething else.\n")
    body.memory.ingest([tmp_path / "other.md"])
    study.notes.rename(tmp_path / "unplugged")
    assert study.refresh() == 0
    assert body.mind.cards() == [study.card]


def test_unchanged_notes_are_not_searched_again(body, study, monkeypatch):
    study.note.write_text(NOTE.replace(FACT, ""))
    assert study.refresh() == 1
    monkeypatch.delattr(type(body.memory), "search")
    assert study.refresh() == 0
