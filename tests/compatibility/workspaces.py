"""Workspaces made by past releases, each kept as text in `releases/VERSION`.

    python -m tests.compatibility.workspaces

keeps one made by this version. Never edit or remake that of a version which has been released.
"""

import io
import json
import os
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, redirect_stdout
from importlib.metadata import version
from pathlib import Path

from organism.doors.cli.main import main

ROOT = Path(__file__).parents[2]
RELEASES = Path(__file__).with_name("releases")
OWN_AGENTS = Path(__file__).with_name("own_agents")
INDEXES = Path(__file__).with_name("indexes")
"""The index that each release made of its kept notes, by version."""
HOME = "@HOME@"
"""Stands for the folder that holds `notes` and `workspace`."""


def restore(release, home):
    """Lay a kept workspace out under `home`, and return the ids of its parked runs."""
    for kept in filter(Path.is_file, release.rglob("*")):
        file = home / kept.relative_to(release).as_posix().replace("/dot-", "/.")
        file.parent.mkdir(parents=True, exist_ok=True)
        text = kept.read_bytes().decode().replace(HOME, str(home))
        if file.suffix == ".sql":
            with closing(sqlite3.connect(file.with_suffix(".db"))) as db:
                db.executescript(text)
        else:
            file.write_bytes(text.encode())
    return json.loads((home / "parked.json").read_text())


def restore_index(version, home):
    file = home / "workspace" / ".brain" / "index" / "notes.db"
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as db:
        db.executescript((INDEXES / f"{version}.sql").read_text().replace(HOME, str(home)))


def keep_index(home, version):
    text = _dump(home / "workspace" / ".brain" / "index" / "notes.db")
    (INDEXES / f"{version}.sql").write_text(text.replace(str(home), HOME))


def keep(home, release):
    """The index is kept apart, so as to try both with and without.

    Hidden files are renamed, or git would obey.
    """
    files = {}
    for file in filter(Path.is_file, home.rglob("*")):
        name = file.relative_to(home).as_posix().replace("/.", "/dot-")
        if file.name == "state.db":
            files[name.removesuffix(".db") + ".sql"] = _dump(file)
        elif not re.search(r"dot-brain/(index/|locks/|state\.db-|graph\.sound)", name):
            files[name] = re.sub(r'"inode": \d+', '"inode": 0', file.read_bytes().decode())
    files = {name: text.replace(str(home), HOME) for name, text in files.items()}
    for name, text in files.items():
        if any(str(local) in text for local in (ROOT, Path.home(), home.name)):
            sys.exit(f"{name} holds a path of this machine.")
    shutil.rmtree(release, ignore_errors=True)
    for name, text in files.items():
        (release / name).parent.mkdir(parents=True, exist_ok=True)
        (release / name).write_bytes(text.encode())


def _dump(file):
    with closing(sqlite3.connect(file)) as db:
        (number,) = db.execute("PRAGMA user_version").fetchone()
        # A virtual table's rows are in its shadow tables, and cannot be inserted as dumped.
        virtual = db.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'")
        skipped = tuple(f'INSERT INTO "{name}" ' for (name,) in virtual)
        statements = [each for each in db.iterdump() if not each.startswith(skipped)]
        return "\n".join([*statements, f"PRAGMA user_version = {number};\n"])


def use(home):
    """Do what a person would, and stop halfway through several things."""
    shutil.copytree(ROOT / "examples" / "notes" / "tides", home / "notes" / "tides")
    os.environ.update(BRAIN_WORKSPACE=str(home / "workspace"), BRAIN_EMBEDDER="none")
    os.environ["BRAIN_MODEL"] = "none"
    _brain("ingest", home / "notes" / "tides", "--public")
    _brain("publish", _brain("write", "tidal range", "--auto")["article"], "--to", "site")

    unsourced = home / "workspace" / "articles" / "a-walk.md"
    unsourced.write_text("# A walk\n\nThe harbour wall was built in 1820 from 4,000 blocks.\n")
    parked = {"publish": _brain("publish", unsourced, parks=True)["run"]}
    parked["write"] = _brain("write", "spring and neap tides", parks=True)["run"]
    _brain("resume", parked["write"], parks=True)

    for said in ("teach me what causes tides", "I don't know"):
        _brain("journey", "--thread", "lesson", "--say", said)
    os.environ["BRAIN_MODEL"] = "host"
    said = "teach me predicting tides"
    parked["journey"] = _brain("journey", "--thread", "hosted", "--say", said, parks=True)["run"]
    (home / "parked.json").write_text(json.dumps(parked, indent=2) + "\n")


def _brain(*args, parks=False):
    with redirect_stdout(io.StringIO()) as out:
        code = main([*map(str, args), "--json"])
    if code != (3 if parks else 0):
        sys.exit(f"brain {args[0]} exited with {code}: {out.getvalue()}")
    return json.loads(out.getvalue())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        use(Path(folder).resolve())
        keep(Path(folder).resolve(), RELEASES / version("organism-brain"))
        keep_index(Path(folder).resolve(), version("organism-brain"))
