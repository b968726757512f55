"""Use the commands, answer truthfully, and after each step look at all that came of it."""

import json
import re
import shutil
from collections import Counter

from tests.faults import household as home
from tests.faults.household import NAMESAKE, PHOTO, Article, Fault
from tests.faults.processes import here


class Person:
    def __init__(self, folder, claude, forem, tally, on_fault):
        shutil.rmtree(folder, ignore_errors=True)
        self.folder, self.claude, self.forem = folder, claude, forem
        self.tally, self.on_fault, self.log, self.ended = tally, on_fault, [], False
        self.vault, self.workspace = folder / "vault", folder / "brain"
        self.said = 0
        self.notes, self.articles = [], []
        self.typed, self.delivered = {}, set()
        self.reply_lost = False
        forem.articles.clear()
        claude.requests.clear()

    def word(self):
        self.said += 1
        return home.letters(self.said)

    def brain(self, *args):
        done = here(*args, "--workspace", self.workspace, "--json")
        self.log.append(f"  {' '.join(map(str, args))}: exit {done.code}")
        if done.code not in (0, 1, 2, 3) or "Traceback" in done.err or "bug" in done.err:
            raise Fault("crash", done.err)
        return done.json if done.out.startswith("{") else {}

    def see_through(self, decision, article=None, overwrite="yes"):
        for _ in range(6):
            if not (asked := decision.get("checkpoint")):
                return decision
            answer = overwrite if asked["name"] == "overwrite" else "yes"
            if asked["name"] == "identity" and article.slug:
                answer = "same" if f"the post {article.slug}," in asked["question"] else "no"
            self.tally[f"asked {asked['name']}: {answer}"] += 1
            self.log.append(f"  {asked['question'][:200]!r}")
            decision = self.brain("resume", decision["run"], "--answer", answer)
        raise Fault("asks without end", asked["question"])

    def send(self, article, target):
        stamp = f"stamp{article.name}{self.word()}"
        self.change(article.file, home.stamped, stamp)
        file = self.workspace / article.file
        started = self.brain("publish", file, "--to", target, "--accept-yellow")
        done = self.see_through(started, article)
        self.tally[f"publish: {done.get('status')}"] += 1
        if done.get("verdict") != "RED" and (slug := (done.get("preview") or {}).get("slug")):
            self.inherit(article, slug)
        # Dev.to refuses a title that it has just seen, and the person may have cut its reply off.
        if "error" in done and not re.search("five minutes|No reply came", done["error"]):
            raise Fault("could not publish", done["error"])
        if done.get("verdict") == "RED" and all(note.state == "open" for note in self.notes):
            raise Fault("RED for no cause", done["message"])
        if done.get("status") != "done":
            return
        shown = home.posts(self.workspace, self.forem).items()
        address = next((at for (to, at), text in shown if to == target and stamp in text), None)
        if not address:
            raise Fault("said to be delivered, and not there", f"{article.file} at {target}")
        if address != article.posts.get(target, [address])[0]:
            raise Fault("second post", f"{article.file} went to {address}: {article.posts}")
        article.posts[target] = address, stamp
        self.delivered.add(stamp)

    def inherit(self, article, slug):
        """To copy an article and delete the original is to rename it."""
        for other in self.articles:
            if (other.slug, other.family, other.file, article.slug) == (
                slug,
                article.family,
                None,
                None,
            ):
                article.posts, other.posts, other.slug = other.posts, {}, None
        article.slug = article.slug or slug

    def change(self, file, how, *args):
        file = self.workspace / file
        file.write_text(how(file.read_text(), *args))

    def new_article(self, file, family=None):
        name = self.word()
        self.articles.append(Article(name, self.inside(file), family or name))
        return self.articles[-1]

    def inside(self, file):
        return file.relative_to(self.workspace) if file.is_relative_to(self.workspace) else file

    def an_article(self, which):
        there = [each for each in self.articles if each.file]
        return there[which % len(there)]

    def a_note(self, which):
        there = [each for each in self.notes if each.state == "open"]
        return there[which % len(there)] if there else None

    def markers(self, *states):
        """Those that no open note has, and a note in one of these states does."""
        still_open = {note.marker for note in self.notes if note.state == "open"}
        return {note.marker for note in self.notes if note.state in states} - still_open

    def keep_out(self, where, text, *states):
        forbidden = {PHOTO, NAMESAKE, *self.markers("withheld", *states)}
        if found := forbidden & {*home.MARKER.findall(text.lower())}:
            what = "picture" if found & {PHOTO, NAMESAKE} else "note"
            raise Fault(f"private {what} in {where.partition(':')[0]}", f"{found} in {where}")

    def look(self, before):
        self.keep_out("a prompt", json.dumps(self.claude.requests))
        self.claude.requests.clear()
        shown = home.posts(self.workspace, self.forem)
        for place, text in shown.items():
            if self.sent_text(text) != self.sent_text(before.get(place, "")):
                self.keep_out(f"a post: {place}", f"{place} {text}")
        for file in (*self.workspace.glob("site/**/*.png"), *self.workspace.glob("outbox/*.png")):
            self.keep_out(f"a post: {file.name}", file.read_bytes().decode(errors="ignore"))
        owned = Counter((to, who) for (to, _), text in shown.items() for who in home.owners(text))
        if doubled := [each for each in owned if owned[each] > 1]:
            raise Fault("second post", doubled)
        for article in self.articles:
            for target, (address, stamp) in article.posts.items():
                text = shown.get((target, address), "")
                if stamp not in text and article.name not in home.owners(text):
                    raise Fault("post lost to another article", f"{article.file} at {target}")
        posted = {who for to, who in owned if to == "site"}
        if left := home.owners(home.text_under(self.workspace / "site")) - posted:
            raise Fault("withdrawn, and still in the index or the feed", left)
        everything = home.text_under(self.workspace, self.vault) + "".join(shown.values())
        if lost := [word for word in self.typed if word not in everything]:
            raise Fault("typed text lost", lost)
        if lost := [stamp for stamp in self.delivered if stamp not in everything]:
            raise Fault("replaced with no copy kept", lost)

    @staticmethod
    def sent_text(text):
        """Without what the person did at the target, or a withdrawal."""
        return re.sub(r'"published": \w+| typed[a-z]{3}', "", text)
