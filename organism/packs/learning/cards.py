"""The learner's cards: each question asked, its reviews, and when FSRS wants it asked again."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from organism import InputError, Record, Store
from organism.packs.learning.edits import same_fact, tokens

# One short step: a miss comes back in the same sitting, and a right answer on a later day.
_STEPS = (timedelta(minutes=1),)
_DUE = "retired = 0 AND reviews > 0 AND due <= ?"


class Question(Record):
    """Something to ask a learner, and where in the notes its answer is."""

    kind: Literal["cloze", "choice", "open"]
    text: str
    options: list[str] = []
    """For a `choice`, in the order shown. One of them is the answer."""
    answer: str
    topic: str
    subtopic: str
    passage: str
    """The passage's id."""
    source: str
    """The note's path, relative to the ingested folder."""
    evidence: str
    """The sentences of the passage that the answer rests on, as plain text."""


Rating = Literal["again", "hard", "good", "easy"]


class Card(Record):
    """A question that has been asked, and its schedule."""

    id: str
    question: Question
    due: datetime
    reviews: int
    last: Rating | None
    retired: bool


class Cards(Store):
    def all(
        self, *, due: bool = False, limit: int | None = None, retired: bool = False
    ) -> list[Card]:
        """Those in use, or else the retired, the earliest due first. An unrated one is not due."""
        where, values = (_DUE, [now()]) if due else ("retired = ?", [str(int(retired))])
        query = f"SELECT * FROM cards WHERE {where} ORDER BY due LIMIT ?"
        return [_card(row) for row in self.sql(query, *values, -1 if limit is None else limit)]

    def count_due(self) -> int:
        return int(self.sql(f"SELECT count(*) FROM cards WHERE {_DUE}", now())[0][0])

    def add(self, question: Question) -> Card:
        """The card for this question, which is made unless it exists."""
        with self.together():
            if not (id := self._find(question)):
                id = os.urandom(8).hex()
                self.sql("INSERT INTO cards (id, due) VALUES (?, ?)", id, now())
            self._tie(id, question)
            return _card(self._row(id))

    def rate(self, card: str, rating: Rating, run: str) -> Card:
        """Record a review and reschedule. A run rates a card once, however often it says so."""
        with self.together():
            self._row(card)
            if not self.sql("SELECT 1 FROM reviews WHERE card = ? AND run = ?", card, run):
                # A clock that was set back must not put a review before the last one.
                last = self.sql("SELECT max(at) FROM reviews WHERE card = ?", card)[0][0]
                at = max(now(), last or "")
                self.sql("INSERT INTO reviews VALUES (?, ?, ?, ?)", card, run, rating, at)
                self._schedule(card)
            return _card(self._row(card))

    def amend(self, card: str, run: str, rating: Rating | None) -> Card:
        """Change or strike out that run's review. The schedule is as if it had been so."""
        with self.together():
            if rating:
                change = "UPDATE reviews SET rating = ? WHERE card = ? AND run = ?"
                self.sql(change, rating, card, run)
            else:
                self.sql("DELETE FROM reviews WHERE card = ? AND run = ?", card, run)
            self._schedule(card)
            return _card(self._row(card))

    def checked(self) -> str | None:
        """What `revise` was last given as `checked`."""
        rows = self.sql("SELECT stamp FROM cards_checked")
        return rows[0]["stamp"] if rows else None

    def revise(self, cards: Sequence[Card], checked: str | None) -> None:
        """Store each card's `question` and `retired`. Its schedule and reviews stay.

        `checked` names the state of the notes that all the cards agree with, if they do.
        """
        with self.together():
            for card in cards:
                self._tie(card.id, card.question, retired=card.retired)
            self.sql("REPLACE INTO cards_checked VALUES (1, ?)", checked)

    def _schedule(self, card: str) -> None:
        import fsrs

        scheduler = fsrs.Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS)
        reviews = self.sql("SELECT rating, at FROM reviews WHERE card = ? ORDER BY at, rowid", card)
        state, rating = fsrs.Card(card_id=0, due=datetime.fromisoformat(now())), None
        for rating, at in reviews:
            moment = datetime.fromisoformat(at)
            state, _ = scheduler.review_card(state, fsrs.Rating[rating.title()], moment)
        self.sql(
            "UPDATE cards SET schedule = ?, due = ?, last = ?, reviews = ? WHERE id = ?",
            *(state.to_json(), _stamp(state.due), rating, len(reviews), card),
        )

    def _find(self, question: Question) -> str | None:
        rows = self.sql(
            """SELECT id, question FROM cards WHERE wording = ? OR source = ?
               ORDER BY retired, reviews DESC""",
            *(_wording(question), question.source),
        )
        stored = ((row["id"], Question.model_validate_json(row["question"])) for row in rows)
        return next((id for id, other in stored if _same(other, question)), None)

    def _tie(self, id: str, question: Question, *, retired: bool = False) -> None:
        self.sql(
            "UPDATE cards SET question = ?, wording = ?, source = ?, retired = ? WHERE id = ?",
            *(question.model_dump_json(), _wording(question), question.source, retired, id),
        )

    def _row(self, id: str) -> Any:
        if rows := self.sql("SELECT * FROM cards WHERE id = ?", id):
            return rows[0]
        raise InputError(f"There is no card {id!r}.", "`brain mastery --due` lists due cards.")


def _same(old: Question, new: Question) -> bool:
    if (old.kind == "open") != (new.kind == "open"):
        return False
    # A model words the answer to an open question afresh each time; the evidence pins it.
    if new.kind != "open" and not same_fact(old.answer, new.answer):
        return False
    # A question may have gained an opening that says where in its note it stands.
    return (same_fact(old.text, new.text) or new.text.endswith(f") {old.text}")) and (
        same_fact(old.evidence, new.evidence)
        or (old.passage == new.passage and same_fact(old.answer, new.answer))
    )


def _wording(question: Question) -> str:
    """The words by which to look for its card in another note."""
    return " ".join(tokens(question.text if question.kind == "open" else question.answer))


def now() -> str:
    return _stamp(datetime.now(UTC))


def _stamp(moment: datetime) -> str:
    """Always in one form, so that SQLite can compare two as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _card(row: Any) -> Card:
    return Card.model_validate({**row, "question": Question.model_validate_json(row["question"])})
