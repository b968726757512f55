"""Call the packs' views, and draw their panels. One that fails is a notice on a working page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from organism.doors.http import forms
from organism.errors import BrainError, InputError
from organism.kernel import loader
from organism.kernel.brain import Brain
from organism.kernel.entries import FOLDERS, Extension
from organism.kernel.views import (
    Copyable,
    Form,
    Input,
    Link,
    Pager,
    Panel,
    Rows,
    Template,
    ViewContext,
)

from .markdown import embedded
from .rendering import render, render_file
from .wording import Wording

_ROWS = 25


@dataclass(frozen=True)
class Drawn:
    html: Markup
    prompts: Sequence[str] = ()
    failed: bool = False


class Panels:
    def __init__(self, brain: Brain, context: ViewContext, wording: Wording) -> None:
        self._brain, self.context, self._wording = brain, context, wording
        self._seen: Counter[str] = Counter()

    def views(self, place: str) -> list[Extension]:
        every = sorted(self._brain.registry.hooks("views").values(), key=lambda v: v.pack != "core")
        return [view for view in every if view.options["on"] == place]

    def on(self, place: str, **about: Any) -> list[Drawn]:
        return [drawn for view in self.views(place) if (drawn := self.draw(view, **about))]

    def draw(self, view: Extension, **about: Any) -> Drawn | None:
        try:
            panel = loader.call(view, replace(self.context, **about))
            if panel is None:
                return None
            if not isinstance(panel, Panel):
                raise TypeError(f"it returned a {type(panel).__name__}, not a Panel or None")
            return Drawn(self.part(panel, view.name), self.context.hide(panel.prompts))
        except Exception as error:
            why = error if isinstance(error, BrainError) else f"{type(error).__name__}: {error}."
            cause = f"The view {view.name}, of {view.pack}, cannot be shown. {why}"
            return Drawn(self._render("failure", cause=cause), failed=True)

    def part(self, part: object, view: str = "") -> Markup:
        within = partial(self.part, view=view)
        match part:
            case Panel(title, parts):
                name = self._id(f"view-{view}") if title else ""
                return self._render("panel", name=name, title=title, parts=[*map(within, parts)])
            case Link(address=address):
                opens = address.startswith(("/", "https://", "http://"))
                return self._render("link", label=part.label, address=opens and address)
            case Form():
                return self.form(part)
            case Copyable():
                return self._render("copyable", it=part)
            case Pager():
                return self._render("pager", pager=part)
            case Rows(columns, rows):
                shown, pager = self.context.paged(rows, _ROWS, self._id("rows"))
                cells = [[within(cell) for cell in row] for row in shown]
                return self._render("rows", columns=columns, rows=cells) + within(pager)
            case Template(file, values):
                own = {"part": within, "assets": f"/board/views/{view}/", "note": self.context.note}
                own |= {"hide": self.context.hide, "say": self._wording, "markdown": embedded}
                return Markup(render_file(file, **own | {**values}))
            case list() | tuple():
                return self._render("row", parts=[*map(within, part)])
        return self._render("text", text=str(part))

    def form(self, form: Form, *, whole: bool = False) -> Markup:
        """With `whole`, it has all that this caller may give, the flags folded away."""
        verb, local = self._brain.verbs.get(form.verb), self.context.local
        every = {each.name: each for each in self._brain.verbs.arguments(verb.name)}
        fields = forms.form(self._brain, verb).model_fields
        offered = {info.alias or name: info for name, info in fields.items()}
        paths = forms.path_fields(self._brain, verb)
        asked, folded = ([_input(each) for each in some] for some in (form.ask, form.more))
        if whole:
            first = [name for name, a in every.items() if a.required or a.spelling[0] != "-"]
            asked = [Input(name) for name in first]
            folded = [Input(name) for name in every if name not in first]
        named = {*form.values, *(each.name for each in (*asked, *folded))}
        if unknown := named - {*offered, *paths}:
            mend = f"Use {', '.join(offered)}."
            raise InputError(f"{verb.name} takes no `{min(unknown)}` from the board.", mend)
        barred = set() if local else {*paths}
        if barred & {*form.values, *(each.name for each in asked if each.required)}:
            return self._render("elsewhere", label=form.label)
        values = self.context.hide(dict(form.values))
        values |= {name: form.values[name] for name in paths if name in form.values}
        mark = sha256(repr((form.verb, form.label, values)).encode(errors="replace")).hexdigest()
        return self._render(
            "form",
            form=form,
            values=values,
            id=self._id(f"form-{mark[:8]}"),
            route=f"/{FOLDERS[verb.tier]}/{verb.name}",
            chat=verb.agent if verb.agent == self._brain.registry.role("conversation") else "",
            fields=[(each, every[each.name]) for each in asked if each.name not in barred],
            folded=[(each, every[each.name]) for each in folded if each.name not in barred],
            paths=paths,
            switched_on=[name for name, info in offered.items() if info.default is True],
        )

    def _id(self, name: str) -> str:
        """One that stays the same while the page changes around it."""
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name}-{self._seen[name]}"

    def _render(self, kind: str, **values: Any) -> Markup:
        shared = {"hide": self.context.hide, "say": self._wording, "local": self.context.local}
        return Markup(render("part.html", kind=kind, **shared, **values).strip())


def _input(field: str | Input) -> Input:
    return Input(field) if isinstance(field, str) else field
