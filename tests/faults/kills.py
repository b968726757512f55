"""Kill a command at a random effect, go on as a person would, and compare with an unkilled run."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from tests.agents.journey import tutor
from tests.agents.write import author
from tests.conftest import EXAMPLES
from tests.faults.fuse import Fuse
from tests.faults.processes import Fork, here
from tests.servers import devto
from tests.servers.anthropic import AnthropicServer

VERBS = ("ingest", "write", "journey", "publish")
_WRITE = ("write", "spring and neap tides", "--auto")
_VARYING = re.compile(r"\b[0-9a-f]{6,64}\b|\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?")
_GIT = {f"GIT_{who}_{what}": "t" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


@dataclass
class Step:
    """One command: how things stood before it, and what it does when nothing kills it."""

    args: tuple
    before: object
    posts: list
    effects: int = 0
    calls: int = 0
    after: dict | None = None


@contextmanager
def world(folder):
    with AnthropicServer(_respond) as claude, devto.DevToServer() as blog:
        blog.limits = {}  # Hundreds of deliveries a minute are no person's.
        own = {"BRAIN_WORKSPACE": str(folder / "live" / "brain"), "DEVTO_API_KEY": devto.KEY}
        with patch.dict(os.environ, claude.env | own | _GIT | {"BRAIN_MODEL": "claude"}):
            yield World(folder, claude, blog)


def _respond(body):
    if "description" in tutor.fields(body):
        return json.dumps({"description": "Why tides come in two sizes.", "tags": ["tides"]})
    return tutor.answer(body) if tutor.handles(body) else author.answer(body)


class World:
    """Notes, a workspace, a model and blogs, all of which can be put back as they were."""

    def __init__(self, folder, claude, blog):
        self._folder, self._claude, self._blog = folder, claude, blog
        self._live = folder / "live"
        self._notes, self._workspace = self._live / "notes", self._live / "brain"
        shutil.copytree(EXAMPLES / "tides", self._notes)

    def ingest(self):
        yield ("ingest", self._notes, "--public")
        first, second, *_ = sorted(self._notes.glob("*.md"))
        first.write_text(first.read_text() + "\nThe slipway floods at springs.\n")
        second.rename(self._notes / "renamed.md")
        yield ("ingest",)

    def write(self):
        yield (*_WRITE, "--notes", self._notes)

    def journey(self):
        here("ingest", self._notes, "--public")
        say = ("journey", "--thread", "t", "--say")
        for text in ("1", "spring and neap", "learn", "I don't know"):
            yield (*say, text)
        lesson = json.loads(self._rows("SELECT state FROM threads")[0][0])["lesson"]
        yield (*say, lesson["stops"][lesson["at"]]["question"]["answer"])
        for text in ("topics", "1", "spring and neap", "write", "none"):
            yield (*say, text)

    def publish(self):
        here("ingest", self._notes, "--public")
        article = here(*_WRITE, "--json").json["article"]
        repository = self._live / "blog"
        for words in (("init", "-b", "main", repository), ("commit", "--allow-empty", "-m", "A")):
            repository.mkdir(exist_ok=True)
            self._git(*words)
        self._git("clone", "--bare", ".", self._live / "remote.git")
        self._git("remote", "add", "origin", self._live / "remote.git")
        settings = f'[targets.devto]\nurl = "{self._blog.url}"\n'
        settings += f'[targets.git]\nrepository = "{repository}"\ngenerator = "hugo"\n'
        settings += "pull_request = false\n"
        (self._workspace / "brain.toml").write_text(settings)
        folder = ["folder", "--folder", self._live / "out"]
        for to in (["devto"], ["site"], folder, ["linkedin"], ["git"]):
            yield ("publish", article, "--accept-yellow", "--to", *to)
        for to in (["devto"], ["site"], folder):
            text = Path(article).read_text()
            Path(article).write_text(text.replace("\n# ", "\n# More on ", 1))
            yield ("publish", article, "--accept-yellow", "--to", *to)
        self._blog.articles[0]["published"] = True
        for to in (["devto"], ["site"], folder, ["linkedin"], ["git"]):
            yield ("publish", article, "--withdraw", "--to", *to)

    def rehearse(self, verb, only=None):
        """Run the verb's commands unharmed, and note what each does, or `only` those numbered."""
        steps = []
        for number, args in enumerate(getattr(self, verb)()):
            if only and number not in only:
                here(*args)
                continue
            step = Step(args, self._folder / f"before-{number}", deepcopy(self._blog.articles))
            shutil.copytree(self._live, step.before)
            self._claude.finished.clear()
            done = here(*args)
            assert done.code == 0, (args, done)
            step.calls, step.after = len(self._claude.finished), self._state()
            steps.append(step)
            self._restore(step)
            fuse = Fuse()
            assert Fork(*args, prepare=fuse.light).wait().code == 0
            step.effects = fuse.effects
            if only and number == max(only):
                break
        return steps

    def kill(self, step, effect, way="resume"):
        """Returns what went wrong, and how many model calls were made again."""
        self._restore(step)
        runs = len(self._rows("SELECT id FROM runs"))
        fuse = Fuse(effect)
        if (code := Fork(*step.args, prepare=fuse.light).wait().code) != -signal.SIGKILL:
            return [f"not killed: exit {code}"], 0
        outcome = self._go_on(step, way, started=len(self._rows("SELECT id FROM runs")) > runs)
        faults = [f"exit {outcome.code}: {outcome.err}{outcome.out}"] if outcome.code else []
        state = self._state()
        for name in sorted(state.keys() | step.after.keys()):
            if state.get(name) != step.after.get(name):
                faults.append(
                    f"{name}: {state.get(name)!r:.300}, not {step.after.get(name)!r:.300}"
                )
        again = len(self._claude.finished) - step.calls
        if again > fuse.within_a_call:
            faults.append(f"{again} finished model calls were made again")
        return faults, again

    def _go_on(self, step, way, started):
        if not started:
            return here(*step.args)
        if way != "resume" and self._rows("SELECT 1 FROM threads WHERE run IS NOT NULL"):
            return here(*step.args) if way == "repeat" else here("journey", "--thread", "t")
        waiting = self._rows("SELECT 1 FROM runs WHERE status != 'done'")
        return here("resume" if waiting else "runs")

    def _restore(self, step):
        shutil.rmtree(self._live)
        shutil.copytree(step.before, self._live)
        self._blog.articles = deepcopy(step.posts)
        self._claude.finished.clear()

    def _state(self):
        """All that a person could miss, without what differs from one run to the next."""
        state = {}
        for file in self._live.rglob("*"):
            if file.is_file() and not {".brain", ".git", "remote.git"} & set(file.parts):
                name = _VARYING.sub("#", str(file.relative_to(self._live)))
                text = _VARYING.sub("#", file.read_text(errors="replace"))
                state[name] = sorted([*state.get(name, []), text])
        if (self._live / "blog").exists():
            state["commits"] = self._git("log", "--all", "--format=%s")
            state["worktrees"] = len(self._git("worktree", "list").splitlines())
        found = here("retrieval", "slipway tide moon", "-k", "50", "--json").json["passages"]
        return state | {
            "passages": sorted((each["source"], each["text"]) for each in found),
            "posts": [_VARYING.sub("#", post["body_markdown"]) for post in self._blog.articles],
            "live": [post["published"] for post in self._blog.articles],
            "turns": self._rows("SELECT said FROM turns ORDER BY number"),
            "cards": self._rows("SELECT reviews, last FROM cards ORDER BY 1, 2"),
            "runs": self._rows("SELECT agent, status FROM runs ORDER BY 1, 2"),
        }

    def _rows(self, query):
        store = self._workspace / ".brain" / "state.db"
        if not store.exists():
            return []
        with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as db:
            try:
                made = db.execute("PRAGMA user_version").fetchone()[0]
            except sqlite3.OperationalError:  # Killed while the store was being made.
                return []
            return db.execute(query).fetchall() if made else []

    def _git(self, *words):
        command = ["git", "-C", self._live / "blog", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def draw(steps, random):
    """A step, one of its effects, and a way to go on. Each effect is as likely as any other."""
    [step] = random.choices(steps, [step.effects for step in steps])
    way = random.choice(["resume", "thread", "repeat"]) if "journey" in step.args else "resume"
    return step, random.randint(1, step.effects), way
