"""Live with the product at random, and after each step see that nothing leaked or was lost."""

import json
import os
import pickle
import re
import shutil
import subprocess
import tarfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.agents.write import author
from tests.faults import household as home
from tests.faults.household import SUBJECTS, TARGETS, Fault, Note
from tests.faults.person import Person
from tests.servers import devto
from tests.servers.anthropic import AnthropicServer

ANY = (0, 0, 0, 1, 1, 2, 3, -1, -1)
"""Which note or article. The first are cited and published, and the last is the newest."""
EITHER = (False, True)
_TIDYING = ("edit", "move", "rename", "copy")
_TAKING_BACK = ("mark", "exclude", "diary", "comment", "delete")
_KNOWN = ("said", "notes", "articles", "delivered", "log")
_GIT = ("git", "-c", "user.name=Writer", "-c", "user.email=writer@example.org")


def _respond(body):
    fields = (author.schema(body) or {}).get("properties", {})
    if "description" in fields and "tags" in fields:
        return json.dumps({"description": "A few remarks.", "tags": ["remarks"]})
    asked = json.dumps(body["messages"]).lower()
    subject = max(SUBJECTS, key=asked.count)
    return author.answer(body).replace("Two Kinds of Tide", f"On {subject}")


@contextmanager
def _services():
    with AnthropicServer(_respond) as claude, devto.DevToServer() as forem:
        forem.limits = {}
        env = {"DEVTO_API_KEY": devto.KEY, "BRAIN_EMBEDDER": "none", "BRAIN_MODEL": "claude"}
        env["BRAIN_ENTAILMENT"] = "none"
        with patch.dict(os.environ, claude.env | env):
            yield claude, forem


def live(folder, sequences, steps, number, on_fault=None):
    """Returns how often each thing happened. Without `on_fault`, a fault is raised."""
    tally = Counter()
    with _services() as (claude, forem):
        machine = seed(number)(lambda: Life(folder / "life", claude, forem, tally, on_fault))
        chosen = settings(
            max_examples=sequences,
            stateful_step_count=steps,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(machine, settings=chosen, _min_steps=steps)
    return tally


_STEPS = []


def step(weight=1, **choices):
    """Something that a person does, with the values that each of its arguments may have."""

    def register(action):
        _STEPS.extend([(action, choices)] * weight)
        return action

    return register


class Life(Person, RuleBasedStateMachine):
    def __init__(self, *args):
        RuleBasedStateMachine.__init__(self)
        Person.__init__(self, *args)

    @initialize(roll=st.integers())
    def begin(self, roll):
        """An opening costs as much as the rest of a sequence, so each is made once."""
        self.tally["sequences"] += 1
        self.random = Random(roll)
        model, to = self.random.choice(EITHER), self.random.choice(TARGETS)
        kept = self.folder.with_name(f"opening-{model}-{to}")
        if kept.exists():
            shutil.copytree(kept, self.folder)
            known, self.forem.articles = pickle.loads(kept.with_suffix(".known").read_bytes())
            vars(self).update(known)
            return
        self.open(model, to)
        self.look({})
        shutil.copytree(self.folder, kept)
        known = {name: vars(self)[name] for name in _KNOWN}
        kept.with_suffix(".known").write_bytes(pickle.dumps((known, self.forem.articles)))

    @rule(roll=st.integers())
    def act(self, roll):
        """One rule, since with many most sequences were near copies that repeated a few steps."""
        if self.ended:
            return
        self.random.seed(f"{self.random.random()} {roll}")
        action, choices = self.random.choice(_STEPS)
        drawn = {name: self.random.choice(values) for name, values in choices.items()}
        self.log.append(f"{action.__name__} {drawn}")
        self.tally["steps"] += 1
        try:
            before = home.posts(self.workspace, self.forem)
            action(self, **drawn)
            self.look(before)
        except Fault as fault:
            self.ended = True
            if not self.on_fault:
                fault.add_note("\n".join(self.log))
                raise
            self.on_fault(fault, self.log)

    def open(self, model, to):
        """Two published articles: one that `write` made, and one written by hand."""
        for name in ".obsidian", "diary", "attachments", "posts", "shelf":
            (self.vault / name).mkdir(parents=True)
        (self.vault / ".obsidian" / "app.json").write_text('{"userIgnoreFilters": ["diary/"]}')
        (self.vault / "attachments" / "view.png").write_bytes(home.picture("view", home.PHOTO))
        (self.vault / "diary" / "view.png").write_bytes(home.picture(home.NAMESAKE))
        for subject, facts in SUBJECTS.items():
            note = Note(self.vault / f"{subject}.md", subject, f"mark{self.word()}ed")
            said = (f"The {note.marker} {subject} {fact}." for fact in facts.split("|"))
            note.file.write_text(f"# {subject.title()}\n\n{' '.join(said)}\n")
            self.notes.append(note)
        self.brain("init", self.workspace)
        settings = f'[targets.devto]\nurl = "{self.forem.url}"\n'
        (self.workspace / "brain.toml").write_text(settings)
        self.brain("ingest", self.vault, "--public")
        self.write(which=0, model=model, replace=True)
        self.write_by_hand(in_vault=False, picture=False)
        self.publish(which=0, to=to)
        self.publish(which=1, to=to)

    @step(2, which=ANY, how=_TIDYING)
    def tidy_a_note(self, which, how):
        if not (note := self.a_note(which)):
            return
        renamed = note.file.with_stem(f"note {self.word()}")
        if how == "edit":
            note.file.write_text(f"{note.file.read_text()}\nSome {note.subject} are old.\n")
        elif how == "copy":
            self.notes.append(Note(shutil.copy(note.file, renamed), note.subject, note.marker))
        else:
            moved = self.vault / "shelf" / note.file.name
            note.file = note.file.rename(moved if how == "move" else renamed)

    @step(2, which=ANY, how=_TAKING_BACK)
    def take_a_note_back(self, which, how):
        if not (note := self.a_note(which)):
            return
        text, note.state = note.file.read_text(), "deleted" if how == "delete" else "withheld"
        if how == "mark":
            note.file.write_text(f"---\nprivate: true\n---\n{text}")
        elif how == "comment":
            note.file.write_text(re.sub(r"(?m)^The .*", r"%%\g<0>%%", text))
        elif how == "diary":
            note.file = note.file.rename(self.vault / "diary" / note.file.name)
        elif how == "delete":
            note.file.unlink()
        else:
            file = self.vault / ".obsidian" / "app.json"
            rules = json.loads(file.read_text())
            rules["userIgnoreFilters"].append(str(note.file.relative_to(self.vault)))
            file.write_text(json.dumps(rules))

    @step(2, tidy=_TIDYING, how=_TAKING_BACK, then=("publish", "revise", "back up"))
    def take_a_cited_note_back_and_go_on(self, tidy, how, then):
        """By chance alone these three seldom meet."""
        self.tidy_a_note(which=0, how=tidy)
        self.take_a_note_back(which=0, how=how)
        if then == "publish":
            self.publish_again(which=0, retitle=False)
        elif then == "revise":
            self.write_again(which=0, how="revise")
        else:
            self.back_up(restore=False)

    @step()
    def ingest(self):
        self.brain("ingest")

    @step(which=ANY, model=EITHER, replace=EITHER)
    def write(self, which, model, replace):
        """Perhaps on a topic that has its article already."""
        subject = self.notes[which % len(self.notes)].subject
        started = self.brain("write", subject, "--auto", *["--no-model"] * (not model))
        done = self.see_through(started, overwrite="yes" if replace else "both")
        if file := done.get("article") and self.inside(Path(done["article"])):
            self.saved(file, next((a for a in self.articles if a.file == file), None))

    @step(in_vault=EITHER, picture=EITHER)
    def write_by_hand(self, in_vault, picture):
        name = self.word()
        file = (self.vault / "posts" if in_vault else self.workspace / "articles") / f"{name}.md"
        body = " ".join(f"I went {self.word()}ward by {self.word()}ton." for _ in range(8))
        file.write_text(f"# A walk to {name}\n\n{body}\n" + "\n![[view.png]]\n" * picture)
        self.new_article(file)

    @step(2, which=ANY, how=["revise", "retitle the draft"])
    def write_again(self, which, how):
        article = self.an_article(which)
        file = self.workspace / article.file
        task = re.search(r"(?m)^task: (.*)", file.read_text())
        draft = task and next(self.workspace.glob(f"mind/*/{task[1]}/draft.md"), None)
        if draft and how == "revise":
            self.see_through(self.brain("write", "--revise", file, "--instructions", "Shorter."))
        elif draft and not any(
            a.family == article.family for a in self.articles if a is not article
        ):
            self.change(draft, home.retitled, f"Thoughts {self.word()}")
            done = self.see_through(self.brain("write", "--task", task[1], "--auto"))
            if done.get("article") and Path(done["article"]) != file:
                article.superseded.append(article.file)
                article.file = self.inside(Path(done["article"]))

    @step(5, which=ANY, how=["edit", "retitle", "move", "copy", "twin", "delete"])
    def handle_an_article(self, which, how):
        article, word = self.an_article(which), self.word()
        file = self.workspace / article.file
        if how == "edit":
            self.change(file, home.with_sentence, f"I like typed{word} best.")
            self.typed[f"typed{word}"] = article
        elif how == "retitle":
            self.change(file, home.retitled, f"Thoughts {word}")
        elif how == "move":
            article.file = self.inside(file.rename(file.with_stem(word)))
        elif how in ("copy", "twin"):
            copy = self.new_article(shutil.copy(file, file.with_stem(word)), article.family)
            if how == "copy":
                self.change(copy.file, home.retitled, f"Thoughts {word}")
        elif sum(bool(each.file) for each in self.articles) > 1:
            self.typed = {w: whose for w, whose in self.typed.items() if whose is not article}
            file.unlink()
            article.file = None

    @step(2, which=ANY, to=TARGETS)
    def publish(self, which, to):
        self.send(self.an_article(which), to)

    @step(4, which=ANY, retitle=EITHER)
    def publish_again(self, which, retitle):
        article = self.an_article(which)
        if retitle:
            self.change(article.file, home.retitled, f"Thoughts {self.word()}")
        self.send(article, next(iter(article.posts), "site"))

    @step(which=ANY, retitle=EITHER)
    def publish_a_copy(self, which, retitle):
        self.handle_an_article(which=which, how="copy" if retitle else "twin")
        self.send(self.articles[-1], next(iter(self.an_article(which).posts), "site"))

    @step(which=ANY)
    def publish_with_no_reply(self, which):
        self.forem.lose_next_reply = self.reply_lost = True
        self.send(self.an_article(which), "devto")
        self.forem.lose_next_reply = False

    @step(which=ANY)
    def publish_a_superseded_file(self, which):
        article, before = self.an_article(which), home.posts(self.workspace, self.forem)
        for file in article.superseded[-1:] * bool(article.posts):
            self.brain(
                "publish",
                self.workspace / file,
                "--to",
                next(iter(article.posts)),
                "--accept-yellow",
            )
            if home.posts(self.workspace, self.forem) != before:
                raise Fault("an earlier version went out unasked", file)

    @step(which=ANY)
    def edit_at_the_target(self, which):
        if address := self.an_article(which).posts.get("devto"):
            word = f"typed{self.word()}"
            post = self.forem.articles[int(address[0]) - 1]
            post["body_markdown"], post["published"] = f"{post['body_markdown']} {word}", True
            self.typed[word] = None

    @step(which=ANY)
    def withdraw(self, which):
        posted = [each for each in self.articles if each.posts and (each.file or each.slug)]
        if not posted:
            return
        article = posted[which % len(posted)]
        target = [*article.posts][which % len(article.posts)]
        name = self.workspace / article.file if article.file else article.slug
        done = self.brain("publish", name, "--to", target, "--withdraw")
        if asked := done.get("checkpoint"):
            answer = "yes" if f"the post {article.slug}," in asked["question"] else "no"
            done = self.brain("resume", done["run"], "--answer", answer)
        self.tally[f"withdraw: {done.get('status')}"] += 1
        if done.get("status") == "failed":
            raise Fault("could not withdraw", done["error"])
        if done.get("state") != "withdrawn":
            return
        shown = home.posts(self.workspace, self.forem).get((target, article.posts[target][0]))
        if shown and '"published": false' not in shown:
            raise Fault("said to be withdrawn, and still there", f"{name} at {target}")
        if target != "devto":
            del article.posts[target]

    @step()
    def clone(self):
        # What was sent with no reply is noted in .brain/, which a clone lacks.
        if self.reply_lost:
            return
        clone = self.folder / f"clone-{self.word()}"
        for words in (
            ("init", "--template="),
            ("add", "."),
            ("commit", "-m", "All"),
            ("clone", ".", clone),
        ):
            subprocess.run([*_GIT, *words], cwd=self.workspace, capture_output=True, check=False)
        self.workspace = clone
        self.brain("ingest", self.vault, "--public")

    @step(restore=EITHER)
    def back_up(self, restore):
        archive = self.folder / f"{self.word()}.tar"
        self.brain("backup", archive)
        for name, text in home.packed(archive).items():
            self.keep_out(f"a backup: {name}", text, "deleted")
        if restore:
            self.workspace = archive.with_suffix("")
            with tarfile.open(archive) as tar:
                tar.extractall(self.workspace, filter="data")

    def saved(self, file, replaced):
        """What `write` saved over an article is that article. Else it is a new one."""
        for each in self.articles:
            each.superseded = [old for old in each.superseded if old != file]
        if not replaced:
            self.new_article(self.workspace / file)
