"""The state store's schema. Append only: users' stores have had the earlier steps."""

import sqlite3

from organism.disk.database import Migration


def runs_calls_and_events(db: sqlite3.Connection) -> None:
    db.execute(
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, agent TEXT NOT NULL, request TEXT NOT NULL,
            auto INTEGER NOT NULL, model TEXT NOT NULL, parent TEXT, task TEXT,
            status TEXT NOT NULL, stage TEXT NOT NULL, state TEXT NOT NULL, steps INTEGER NOT NULL,
            checkpoint TEXT, answer TEXT, child TEXT, go_on INTEGER NOT NULL, decision TEXT,
            pause TEXT, started TEXT NOT NULL, updated TEXT NOT NULL, door TEXT NOT NULL,
            by_person INTEGER NOT NULL)"""
    )
    db.execute("CREATE INDEX runs_by_parent ON runs (parent)")
    db.execute("CREATE INDEX runs_by_time ON runs (updated)")
    db.execute(
        """CREATE TABLE calls (
            run TEXT NOT NULL, key TEXT NOT NULL, reply TEXT NOT NULL, usage TEXT NOT NULL,
            at TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX calls_by_key ON calls (run, key)")
    # Apart from `runs`, whose rows are saved whole: a child adds to its parents' totals.
    db.execute(
        """CREATE TABLE totals (
            run TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL,
            PRIMARY KEY (run, name)) WITHOUT ROWID"""
    )
    db.execute(
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, stage TEXT NOT NULL,
            at TEXT NOT NULL, type TEXT NOT NULL, data TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX events_by_run ON events (run, id)")


def threads(db: sqlite3.Connection) -> None:
    db.execute(
        """CREATE TABLE threads (
            id TEXT PRIMARY KEY, state TEXT, turns INTEGER NOT NULL DEFAULT 0, run TEXT,
            pending TEXT, updated TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX threads_by_time ON threads (updated)")
    db.execute(
        """CREATE TABLE turns (
            thread TEXT NOT NULL, number INTEGER NOT NULL, said TEXT, reply TEXT NOT NULL,
            run TEXT NOT NULL, PRIMARY KEY (thread, number))"""
    )


def cards(db: sqlite3.Connection) -> None:
    # Released as a step of this list. Any further one belongs to the learning pack's store.
    db.execute(
        """CREATE TABLE cards (
            id TEXT PRIMARY KEY, question TEXT, wording TEXT, source TEXT, schedule TEXT,
            due TEXT NOT NULL, reviews INTEGER NOT NULL DEFAULT 0, last TEXT,
            retired INTEGER NOT NULL DEFAULT 0)"""
    )
    db.execute("CREATE INDEX cards_by_due ON cards (retired, due, reviews)")
    db.execute("CREATE INDEX cards_by_wording ON cards (wording)")
    db.execute("CREATE INDEX cards_by_source ON cards (source)")
    db.execute(
        """CREATE TABLE reviews (
            card TEXT NOT NULL, run TEXT NOT NULL, rating TEXT NOT NULL, at TEXT NOT NULL,
            PRIMARY KEY (card, run))"""
    )
    db.execute("CREATE TABLE cards_checked (id INTEGER PRIMARY KEY, stamp TEXT)")


def cancellations(db: sqlite3.Connection) -> None:
    # Apart from `runs`, whose holder saves its row whole and would overwrite the mark.
    db.execute("CREATE TABLE cancelled (run TEXT PRIMARY KEY) WITHOUT ROWID")


AT_A_QUESTION = "status = 'parked' OR checkpoint NOT NULL AND answer IS NULL"
"""A query uses the index only if it has these very words."""


def waiting_and_pruning(db: sqlite3.Connection) -> None:
    db.execute(f"CREATE INDEX runs_waiting ON runs (agent) WHERE {AT_A_QUESTION}")
    # What an earlier release stored counts as stored today, so an upgrade takes nothing away.
    db.execute("CREATE TABLE pruning (began TEXT NOT NULL, last TEXT NOT NULL)")
    db.execute("INSERT INTO pruning VALUES (date('now'), date('now'))")


MIGRATIONS: list[Migration] = [
    runs_calls_and_events,
    threads,
    cards,
    cancellations,
    waiting_and_pruning,
]
