"""Tell which task, and so which post, a file is: after a move, a new title, a copy or a clone.

The evidence is the `task` in its front matter, its path, its title and its text. Publishing never
writes to an article, so a copy says the same of itself as its original does.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from organism import InputError, Mind, MindView, read_text
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.delivery.editions import Kept
from organism.packs.writing.delivery.sketches import is_slight, likeness, sketch
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text import frontmatter
from organism.text.headers import read_title
from organism.text.hidden import without_comments
from organism.text.quotes import fold
from organism.text.slug import slugify

_SAME, _MOSTLY, _RELATED, _UNLIKE = 0.7, 0.5, 0.3, 0.05
"""Shares of text in common. An edit to one sentence in ten leaves about 0.8."""


@dataclass(frozen=True)
class Article:
    """A file, as far as it says who it is."""

    file: Path
    text: str

    @classmethod
    def at(cls, file: Path) -> "Article":
        return cls(file, read_text(file))

    @cached_property
    def fields(self) -> dict[str, Any]:
        return frontmatter.split(unwrapped(self.text))[0]

    @cached_property
    def named(self) -> str:
        return str(self.fields.get("task") or "")

    @cached_property
    def title(self) -> str:
        return self.stated_title or " ".join(self.file.stem.split())

    @cached_property
    def stated_title(self) -> str:
        stated = without_comments(str(self.fields.get("title") or ""))
        own = "" if self.named else stated.strip()
        return " ".join((own or read_title(unwrapped(self.text)) or stated).split())

    @cached_property
    def sketch(self) -> str:
        return sketch(self.text)


@dataclass(frozen=True)
class Identity:
    task: str | None = None
    """The task whose post it is. None for a new article."""
    doubt: str = ""
    """Why it may as well be another article. Ask before taking it for this one."""
    free: str | None = None
    """The task that it names, if that has no post and no other article."""


def identify(mind: MindView, article: Article) -> Identity:
    return _Search(mind, article).identity()


def claim(mind: Mind, task: str, article: Article, *, post_of: str | None = None) -> None:
    """Make this the task's one current article. `post_of` is a task whose post it takes over."""
    known = editions.every(mind)
    editions.read(mind, task)  # Refuses to write over a damaged one.
    kept = known[post_of or task]
    if post_of and post_of != task:
        kept.post = kept.post or post_of
        for delivery in deliveries.read(mind, post_of).values() if mind.task(post_of) else []:
            deliveries.write(mind, task, delivery)
    editions.write(mind, task, _holding(mind, kept, article))
    place = editions.place_of(mind, article.file)
    # Last, and at every claim, so that what a kill left half done is finished by the next.
    for other, theirs in known.items():
        if other == task:
            continue
        if (theirs.post or other) == (kept.post or task) and mind.task(other):
            deliveries.forget(mind, other)
            editions.write(mind, other, Kept(post=f"{other}-after-{task}"))
        elif theirs.article == place:
            editions.keep(mind, other, article="")


def make_current(mind: Mind, task: str, file: Path) -> None:
    """Note the task's article as it is now. Any earlier file of the task is superseded."""
    editions.write(mind, task, _holding(mind, editions.read(mind, task), Article.at(file)))


def name_in_articles(mind: MindView, task: str, title: str) -> str | None:
    """For `write`: the name of the task's own article of this title, as after "keep both"."""
    file = editions.current_article(mind, task)
    if not file or file != mind.locate("workspace:articles") / f"{slugify(file.stem, 200)}.md":
        return None
    is_own = any(each.named == task and each.title == title for each in _articles([file]))
    return file.stem if is_own else None


def _holding(mind: MindView, kept: Kept, article: Article) -> Kept:
    titles = dict.fromkeys([*kept.earlier_titles, kept.title])
    changes = {
        "article": editions.place_of(mind, article.file),
        "title": article.title,
        "earlier_titles": [title for title in titles if title not in ("", article.title)],
        "named": article.named,
        "sketch": article.sketch,
    }
    return kept.model_copy(update=changes)


class _Search:
    def __init__(self, mind: MindView, article: Article) -> None:
        self._mind, self._article = mind, article
        self._known = editions.every(mind)
        self._files = {task: editions.file_of(mind, kept) for task, kept in self._known.items()}
        self._kin = [
            task
            for task, kept in self._known.items()
            if article.named and article.named in (task, kept.named)
        ]

    def identity(self) -> Identity:
        article, known = self._article, self._known
        tasks = self._kin or [
            task for task, kept in known.items() if (kept.slug or self._files[task] == article.file)
        ]
        found = self._in_place(tasks) or self._moved(tasks) or self._copied(tasks) or Identity()
        if found.task != article.named or known[article.named].slug or found.doubt:
            return found
        replaced = self._replacing(article.named)
        if replaced and replaced.task and self._at_home(article.named):
            name = self._name(replaced.task)
            return Identity(replaced.task, f"It is a copy of the article that is to update {name}.")
        return replace(replaced or found, free=article.named)

    def _in_place(self, tasks: list[str]) -> Identity | None:
        """The file is where a task's article was."""
        article = self._article
        here = [task for task in tasks if self._files[task] == article.file]
        if not (task := max(here, key=lambda task: self._fit(task, article), default=None)):
            return None
        moved_in = (each for each in tasks if self._fit(each, article) > self._fit(task, article))
        if any(self._titled(each, article) and not self._at_home(each) for each in moved_in):
            return None
        if self._is_an_edit(task, article) or not self._was_delivered(task):
            return Identity(task)
        if any(self._titled(task, other) for other in self._rivals(task)):
            return None
        return Identity(task, f"This file held another text when it gave {self._name(task)}.")

    def _moved(self, tasks: list[str]) -> Identity | None:
        """A task's article has gone from where it was, and this may be it."""
        article = self._article
        related = [
            task
            for task in tasks
            if self._kin or self._titled(task, article) or self._like(task, article) >= _RELATED
        ]
        related.sort(key=lambda task: -self._fit(task, article))
        if not (task := next((each for each in related if not self._at_home(each)), None)):
            return None
        kept, fit = self._known[task], self._fit(task, article)
        titled, like = self._titled(task, article), self._like(task, article)
        closer = [each for each in related if each != task and self._fit(each, article) >= fit]
        if not titled and any(self._titled(each, article) for each in closer):
            return None
        if not kept.slug:
            return Identity(task)
        if titled and like == 1:
            return Identity(task)
        rivals = [other for other in self._rivals(task) if self._fit(task, other) >= fit - _RELATED]
        if not titled and any(self._titled(task, other) for other in rivals):
            return self._copied([task], moved=True) or Identity()
        gone = f"The file of {self._name(task)} has gone from its place"
        if rivals:
            return Identity(task, f"{gone}, and {self._shown(rivals[0].file)} may be it too.")
        enough = like >= (_RELATED if titled else _SAME) or (titled and is_slight(kept.sketch))
        alone = titled or all(
            self._like(each, article) < _RELATED for each in related if each != task
        )
        sure = (self._kin or enough) and alone and not closer
        return Identity(task, "" if sure else f"{gone}, and this is like it.")

    def _copied(self, tasks: list[str], *, moved: bool = False) -> Identity | None:
        """Under a title of its own a copy is a new article. Under its original's, it may not be."""
        article = self._article
        for task in sorted(tasks, key=lambda task: -self._fit(task, article)):
            kin = self._kin or self._like(task, article) >= _RELATED
            if kin and self._titled(task, article) and not self._known[task].slug:
                return Identity(task)  # There is no post yet to be replaced.
            if kin and self._has_had(task, article.title):
                file = None if moved else self._files[task]
                where = self._shown(file) if file else "another file"
                cause = f"It is a copy or an earlier version of {self._name(task)}"
                return Identity(task, f"{cause}, whose current article is {where}.")
        return None

    def _replacing(self, own: str) -> Identity | None:
        """`write` saved this task's first article where another task's had been."""
        for task, kept in self._known.items():
            there = self._files[task] and self._files[task] in (
                self._article.file,
                self._files[own],
            )
            if task == own or not (kept.slug and there):
                continue
            # `save_article` keeps there what a person agreed to replace.
            file = Path(kept.article)
            copies = self._mind.locate("workspace:articles/.earlier").glob(f"{file.stem}.*.md")
            agreed = any(self._resembles(task, each) for each in _articles(copies))
            # A file like the old one is that article, moved out of the way, or a spare copy.
            elsewhere = any(self._rivals(task))
            if elsewhere and not agreed:
                continue
            if agreed and not elsewhere:
                return Identity(task)
            return Identity(task, f"An earlier file of this name gave {self._name(task)}.")
        return None

    def _at_home(self, task: str) -> bool:
        """Whether its article is where it was, and is another file than this one."""
        file = self._files[task]
        if not file or file == self._article.file:
            return False
        # On a disk that ignores case, a file that was renamed is still found by its old name.
        found = (each for each in _articles([file]) if not each.file.samefile(self._article.file))
        return any(self._resembles(task, each) for each in found)

    def _rivals(self, task: str) -> Iterator[Article]:
        """Other files nearby that are like the task's article, and are no other task's."""
        was = self._files[task]
        folders = {self._mind.locate("workspace:articles"), self._article.file.parent}
        files = {file for each in {*folders, was and was.parent} if each for file in _near(each)}
        files |= {*self._mind.locate("workspace:articles").glob("[!.]*/**/*.md")}
        for other in _articles(sorted(files - {self._article.file, *self._files.values()})):
            if other.named in (task, self._known[task].named or task) or (
                not other.named and self._like(task, other) >= _RELATED
            ):
                yield other

    def _resembles(self, task: str, article: Article) -> bool:
        """Whether a file at its path may be its article still, however much it was edited."""
        kept = self._known[task]
        if article.named and (kept.named or article.named in self._known):
            return article.named in (task, kept.named)
        unlike = self._like(task, article) < _UNLIKE and not is_slight(kept.sketch)
        return self._titled(task, article) or not unlike

    def _is_an_edit(self, task: str, article: Article) -> bool:
        """Whether it may replace the post unasked.

        A file that is used for next week's piece keeps its path, its front matter and its closing
        lines, so those prove nothing. Nor does a title that is only the file's name.
        """
        if not self._resembles(task, article):
            return False
        kept = self._known[task]
        like, slight = self._like(task, article), is_slight(kept.sketch)
        if self._titled(task, article) and (article.stated_title or slight):
            return bool(article.named) or slight or like >= _UNLIKE
        if not slight:
            return like >= _MOSTLY
        # Two single lines have too few letters to compare, so a word of the title must serve.
        akin = {*fold(kept.title).split()} & {*fold(article.title).split()}
        return like >= _UNLIKE or bool(akin and is_slight(article.sketch))

    def _has_had(self, task: str, title: str) -> bool:
        """0.1.0 kept no earlier titles, but the slug, the task and its draft tell some."""
        kept, found = self._known[task], self._mind.task(task)
        titles = [kept.title, *kept.earlier_titles]
        if found:
            titles += [found.title, read_title(self._mind.read(task, "draft.md") or "")]
        return fold(title) in map(fold, titles) or slugify(title) == kept.slug

    def _was_delivered(self, task: str) -> bool:
        return not self._mind.task(task) or bool(deliveries.read(self._mind, task))

    def _titled(self, task: str, article: Article) -> bool:
        return fold(self._known[task].title) == fold(article.title)

    def _like(self, task: str, article: Article) -> float:
        return likeness(self._known[task].sketch, article.sketch)

    def _fit(self, task: str, article: Article) -> float:
        return self._titled(task, article) + self._like(task, article)

    def _name(self, task: str) -> str:
        """With its slug, since a copy may have the same title."""
        kept = self._known[task]
        title = f"“{kept.title or task}”"
        return f"the post {kept.slug}, {title}" if kept.slug else title

    def _shown(self, file: Path) -> str:
        return editions.place_of(self._mind, file)


def _near(folder: Path) -> Iterator[Path]:
    return folder.glob("[!.]*.md")


def _articles(files: Iterable[Path]) -> Iterator[Article]:
    for file in files:
        with suppress(InputError):
            yield Article.at(file)
