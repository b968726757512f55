"""Cards whose notes are private or gone: unreadable, until the note itself opens them again.

A sealed card is encrypted with a key made from a sentence of its evidence. That sentence is kept
nowhere, so the card keeps its history and can come back, and yet says nothing of its note.
"""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256

from organism import MemoryView, Passage, Store, Trace
from organism.packs.learning.cards import Question
from organism.text._overlap import WordRuns
from organism.text.markdown import plain

_BLANK = Question(
    kind="open", text="", answer="", topic="", subtopic="", passage="", source="", evidence=""
)


def quote(question: Question) -> tuple[str, str]:
    """What to have Memory trace for a card."""
    return question.source, question.evidence or question.answer


class SealedCards(Store):
    migrations = (
        """CREATE TABLE cards_sealed (
            card TEXT PRIMARY KEY, topic TEXT, source TEXT, passage TEXT, words INTEGER,
            lock TEXT, question BLOB, untold INTEGER)""",
    )

    def erase(self, trace: Callable[[Sequence[tuple[str, str]]], Sequence[Trace]]) -> bool:
        rows = self.sql("SELECT id, question, retired FROM cards WHERE source != ''")
        questions = [Question.model_validate_json(row["question"]) for row in rows]
        traces = trace([*map(quote, questions)]) if rows else []
        with self.together():
            for row, question, found in zip(rows, questions, traces, strict=True):
                if found.withheld:
                    self._seal(row["id"], question, was_in_use=not row["retired"])
        return any(found.withheld for found in traces)

    def newly_sealed(self) -> int:
        """How many cards in use have been sealed since this was last asked."""
        return len(self.sql("UPDATE cards_sealed SET untold = 0 WHERE untold RETURNING card"))

    def reopen(self, memory: MemoryView) -> None:
        """Give back its question to each card whose evidence is in its topic again."""
        if not (sealed := self.sql("SELECT * FROM cards_sealed")):
            return
        from cryptography.fernet import Fernet

        topics = {row["topic"] for row in sealed}
        names = [topic.name for topic in memory.topics() if _digest(topic.name) in topics]
        passages = [(_digest(p.source), p) for name in names for p in memory.passages(name)]
        for row in sealed:
            near = (p for name, p in passages if name == row["source"] or p.id == row["passage"])
            keys = (key for passage in near for key in _keys(passage, row["words"]))
            if key := next((key for key in keys if _digest(key) == row["lock"]), None):
                stored = Fernet(key).decrypt(row["question"]).decode()
                source = Question.model_validate_json(stored).source
                with self.together():
                    update = "UPDATE cards SET question = ?, source = ? WHERE id = ?"
                    self.sql(update, stored, source, row["card"])
                    self.sql("DELETE FROM cards_sealed WHERE card = ?", row["card"])

    def _seal(self, card: str, question: Question, *, was_in_use: bool) -> None:
        from cryptography.fernet import Fernet

        sentences = re.split(r"(?<=[.!?。:])\s+|\n", quote(question)[1])
        words = max((WordRuns(sentence).words for sentence in sentences), key=len)
        key = _key(words)
        self.sql(
            "REPLACE INTO cards_sealed VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(card, _digest(question.topic), _digest(question.source), question.passage),
            *(len(words), _digest(key), Fernet(key).encrypt(question.model_dump_json().encode())),
            was_in_use,
        )
        self.sql(
            "UPDATE cards SET question = ?, wording = '', source = '', retired = 1 WHERE id = ?",
            *(_BLANK.model_dump_json(), card),
        )


def _keys(passage: Passage, length: int) -> Iterator[str]:
    words = WordRuns(plain(passage.text)).words
    return (_key(words[at : at + length]) for at in range(len(words) - length + 1))


def _key(words: Sequence[str]) -> str:
    return base64.urlsafe_b64encode(sha256(" ".join(words).encode()).digest()).decode()


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
