"""Deliver one post to the site, or render all of it again."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import Any

from organism.disk import locks
from organism.disk.files import full_path
from organism.errors import BrainError, InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Edition, Post, Receipt, Target
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.site.archive import Archive, Entry, entry_for
from organism.packs.writing.targets.site.pages import SiteOptions, SitePages, folder_of, page_of
from organism.packs.writing.targets.site.served import Served
from organism.text.counts import counted
from organism.text.html import undrawn
from organism.text.slug import slugify
from organism.workspace import Workspace

_LISTINGS = ("index.html", "feed.xml")


def target(order: Order, settings: dict[str, Any], workspace_root: Path) -> Target:
    return Site(order.target, settings, workspace_root)


class Site:
    def __init__(self, name: str, settings: dict[str, Any], root: Path) -> None:
        options = SiteOptions.of(name, {"folder": slugify(name), **settings})
        self._workspace = Workspace(root.resolve())
        self._folder = full_path(options.folder, root)
        self._archive = Archive.of(self._workspace.root, name)
        self._pages = SitePages(options)
        self._elsewhere = f"Set another `folder` under [targets.{name}] in brain.toml."

    def problems(self) -> list[tuple[str, str]]:
        try:
            self._check_folder()
            self._archive.entries()
        except BrainError as error:
            return [(error.cause, error.mend)]
        return []

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        with self._explained():
            entries = self._archive.entries()
            entry = entry_for(post, entries)
            served = Served(self._folder, self._archive.folder)
            if all(served.foreign(name) is None for name in (page_of(entry), *_LISTINGS)):
                return None
            ours = self._pages.shared(entries)
            kept = next((each for each in entries if each.id == post.id), entry)
            ours[page_of(entry)] = self._pages.post(kept)
            diffs = [
                f"{name}\n{diff}"
                for name in (page_of(entry), *_LISTINGS)
                if (theirs := served.foreign(name)) is not None
                and (diff := difference(theirs.decode(errors="replace"), ours[name].decode()))
            ]
            return "\n\n".join(diffs) or None

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        with self._writing() as served:
            entries = self._archive.entries()
            entry = entry_for(post, entries)
            self._archive.keep(entry, post)
            others = [each for each in entries if each.id != entry.id]
            # The index will link to every post, so a missing page is made too.
            missing = [each for each in others if not (self._folder / page_of(each)).exists()]
            notices = served.write(
                self._files([entry, *missing]) | self._pages.shared([entry, *others]),
                over=(page_of(entry), *_LISTINGS),
                stale=lambda name: name.startswith(folder_of(entry)),
            )
        return Receipt(
            location=str(self._folder / page_of(entry)),
            state="local",
            notices=[*notices, *self.cannot_show(post)],
            address=self._pages.address(entry),
        )

    def cannot_show(self, post: Post) -> list[str]:
        shown = entry_for(post, []).pictures
        return [
            f"The formula {shorten(each, 60, placeholder=' …')} cannot be read, and shows as typed."
            for each in undrawn(post.body)
        ] + [
            f"{address} is not a picture that browsers show, so the site leaves it out."
            for address in post.pictures
            if address not in shown
        ]

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        with self._explained():
            entry = self._entry(post.id)
            same = not entry or entry_for(post, [entry]).model_dump() == entry.model_dump()
            return self._archive.files(entry) if entry and not same else {}

    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        with self._explained():
            entry = self._entry(edition.id)
            return self._archive.files(entry) if entry else {}

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        with self._writing() as served:
            others = [each for each in self._archive.entries() if each.id != edition.id]
            entry = self._entry(edition.id)
            # Its folder in the archive may have been deleted by hand, and its page left behind.
            own = f"posts/{entry.slug if entry else edition.slug}/"
            is_ours = own not in map(folder_of, others)
            notices = served.discard(f"{own}index.html") if is_ours else []
            notices += served.write(
                self._pages.shared(others),
                over=_LISTINGS,
                stale=lambda name: is_ours and name.startswith(own),
            )
            self._archive.remove(entry)
        notices.append(f"If the site is on a host, copy {self._folder.name}/ there again.")
        return Receipt(location=str(self._folder), state="withdrawn", notices=notices)

    def rebuild(self) -> str:
        with self._writing() as served:
            entries = self._archive.entries()
            files = self._files(entries) | self._pages.shared(entries)
            notices = served.write(files, over=(), stale=lambda name: True)
        posts = counted(len(entries), "post")
        return "\n".join([f"Rendered {posts}: {self._folder / 'index.html'}", *notices])

    def _entry(self, post: str) -> Entry | None:
        return next((entry for entry in self._archive.entries() if entry.id == post), None)

    def _files(self, entries: list[Entry]) -> dict[str, bytes]:
        files = {}
        for entry in entries:
            for name, content in self._archive.pictures(entry).items():
                files[folder_of(entry) + name] = content
            files[page_of(entry)] = self._pages.post(entry)
        return files

    def _check_folder(self) -> None:
        folder, workspace = self._folder, self._workspace
        kept = (workspace.mind, workspace.articles, workspace.state.parent)
        for private in (*kept, self._archive.folder.parent):
            if private.is_relative_to(folder) or folder.is_relative_to(private):
                cause = f"The site's folder {folder} overlaps {private}, which must not be served."
                raise InputError(cause, self._elsewhere)
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise InputError(f"{nearest} is not a folder that you can write to.", self._elsewhere)

    @contextmanager
    def _writing(self) -> Iterator[Served]:
        self._check_folder()
        with self._explained(), locks.hold(self._workspace.locks / "site.lock", patience=120):
            yield Served(self._folder, self._archive.folder)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except locks.Held as error:
            raise BrainError("Another run is writing the site.", "Try again after it.") from error
        except OSError as error:
            cause = f"The site cannot use {error.filename or self._folder}: {error.strerror}."
            raise BrainError(cause, "Mend that, and try again.") from error
