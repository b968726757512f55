"""The learner's cards: each question asked, its reviews, and when FSRS wants it asked again."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from organism.errors import InputError
from organism.organs.mind.protocol import Card, Question, Rating
from organism.organs.mind.state import State, now
from organism.packs.learning.edits import same_fact, tokens

# One short step: a miss comes back in the same sitting, and a right answer on a later day.
_STEPS = (timedelta(minutes=1),)
_DUE = "retired = 0 AND reviews > 0 AND due <= ?"


class CardStore:
    def __init__(self, state: State) -> None:
        self._state = state
        self._sql = state.sql

    def all(self, *, due: bool, limit: int | None, retired: bool) -> list[Card]:
        where, values = (_DUE, [now()]) if due else ("retired = ?", [str(int(retired))])
        query = f"SELECT * FROM cards WHERE {where} ORDER BY due LIMIT ?"
        return [_card(row) for row in self._sql(query, *values, -1 if limit is None else limit)]

    def count_due(self) -> int:
        return int(self._sql(f"SELECT count(*) FROM cards WHERE {_DUE}", now())[0][0])

    def add(self, question: Question) -> Card:
        with self._state.together():
            if not (id := self._find(question)):
                id = os.urandom(8).hex()
                self._sql("INSERT INTO cards (id, due) VALUES (?, ?)", id, now())
            self._tie(id, question)
            return _card(self._row(id))

    def rate(self, id: str, rating: Rating, run: str) -> Card:
        import fsrs

        with self._state.together():
            row = self._row(id)
            if self._sql("SELECT 1 FROM reviews WHERE card = ? AND run = ?", id, run):
                return _card(row)
            at = datetime.fromisoformat(now())
            stored = row["schedule"]
            before = fsrs.Card.from_json(stored) if stored else fsrs.Card(card_id=0, due=at)
            # A clock that was set back must not put a review before the last one.
            at = max(at, before.last_review or at)
            scheduler = fsrs.Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS)
            after, _ = scheduler.review_card(before, fsrs.Rating[rating.title()], at)
            self._sql("INSERT INTO reviews VALUES (?, ?, ?, ?)", id, run, rating, _stamp(at))
            self._sql(
                """UPDATE cards SET schedule = ?, due = ?, last = ?, reviews = reviews + 1
                   WHERE id = ?""",
                *(after.to_json(), _stamp(after.due), rating, id),
            )
            return _card(self._row(id))

    def checked(self) -> str | None:
        rows = self._sql("SELECT stamp FROM cards_checked")
        return rows[0]["stamp"] if rows else None

    def revise(self, cards: Sequence[Card], checked: str | None) -> None:
        with self._state.together():
            for card in cards:
                self._tie(card.id, card.question, retired=card.retired)
            self._sql("REPLACE INTO cards_checked VALUES (1, ?)", checked)

    def _find(self, question: Question) -> str | None:
        rows = self._sql(
            """SELECT id, question FROM cards WHERE wording = ? OR source = ?
               ORDER BY retired, reviews DESC""",
            *(_wording(question), question.source),
        )
        stored = ((row["id"], Question.model_validate_json(row["question"])) for row in rows)
        return next((id for id, other in stored if _same(other, question)), None)

    def _tie(self, id: str, question: Question, *, retired: bool = False) -> None:
        self._sql(
            "UPDATE cards SET question = ?, wording = ?, source = ?, retired = ? WHERE id = ?",
            *(question.model_dump_json(), _wording(question), question.source, retired, id),
        )

    def _row(self, id: str) -> Any:
        if rows := self._sql("SELECT * FROM cards WHERE id = ?", id):
            return rows[0]
        raise InputError(f"There is no card {id!r}.", "`brain mastery --due` lists due cards.")


def _same(old: Question, new: Question) -> bool:
    if (old.kind == "open") != (new.kind == "open"):
        return False
    # A model words the answer to an open question afresh each time; the evidence pins it.
    if new.kind != "open" and not same_fact(old.answer, new.answer):
        return False
    return same_fact(old.text, new.text) and (
        same_fact(old.evidence, new.evidence)
        or (old.passage == new.passage and same_fact(old.answer, new.answer))
    )


def _wording(question: Question) -> str:
    """The words by which to look for its card in another note."""
    return " ".join(tokens(question.text if question.kind == "open" else question.answer))


def _stamp(moment: datetime) -> str:
    """In the form of `now`, so that SQLite can compare the two as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _card(row: Any) -> Card:
    return Card.model_validate({**row, "question": Question.model_validate_json(row["question"])})
