"""Call the packs' views, and draw their panels. One that fails is a notice on a working page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

from markupsafe import Markup

from organism.doors.http import forms
from organism.errors import BrainError, InputError
from organism.kernel import loader
from organism.kernel.brain import Brain
from organism.kernel.entries import FOLDERS, Extension
from organism.kernel.views import Form, Link, Panel, Rows, Template, ViewContext

from .rendering import render, render_file


@dataclass(frozen=True)
class Drawn:
    html: Markup
    prompts: Sequence[str] = ()


class Panels:
    def __init__(self, brain: Brain, context: ViewContext) -> None:
        self._brain, self._context = brain, context
        self._forms = count(1)

    def views(self, place: str) -> list[Extension]:
        every = self._brain.registry.hooks("views").values()
        return [view for view in every if view.options["on"] == place]

    def on(self, place: str, **about: Any) -> list[Drawn]:
        return [drawn for view in self.views(place) if (drawn := self.draw(view, **about))]

    def draw(self, view: Extension, **about: Any) -> Drawn | None:
        try:
            panel = loader.call(view, replace(self._context, **about))
            if panel is None:
                return None
            if not isinstance(panel, Panel):
                raise TypeError(f"it returned a {type(panel).__name__}, not a Panel or None")
            parts = [*map(partial(self.part, view=view.name), panel.parts)]
            html = self._render("panel", name=view.name, title=panel.title, parts=parts)
            return Drawn(html, self._context.hide(panel.prompts))
        except Exception as error:
            why = error if isinstance(error, BrainError) else f"{type(error).__name__}: {error}."
            cause = f"The view {view.name}, of {view.pack}, cannot be shown. {why}"
            return Drawn(self._render("failure", cause=cause))

    def part(self, part: object, view: str = "") -> Markup:
        match part:
            case Link(address=address):
                opens = address.startswith(("/", "https://", "http://"))
                return self._render("link", label=part.label, address=opens and address)
            case Form():
                return self.form(part)
            case Rows(columns, rows):
                cells = [[self.part(cell) for cell in row] for row in rows]
                return self._render("rows", columns=columns, rows=cells)
            case Template(file, values):
                own = {"part": self.part, "assets": f"/board/views/{view}/"}
                return Markup(render_file(file, hide=self._context.hide, **own, **values))
        return self._render("text", text=str(part))

    def form(self, form: Form, *, whole: bool = False) -> Markup:
        """With `whole`, it has all that a remote caller may give, the flags folded away."""
        verb = self._brain.verbs.get(form.verb)
        model = forms.form(self._brain, verb).model_fields
        offered = {info.alias or name: info for name, info in model.items()}
        if unknown := {*form.ask, *form.values} - offered.keys():
            mend = f"Use {', '.join(offered)}."
            raise InputError(f"{verb.name} takes no `{min(unknown)}` from the board.", mend)
        every = {a.name: a for a in self._brain.verbs.arguments(verb.name) if a.name in offered}
        first = [name for name, a in every.items() if a.required or a.spelling[0] != "-"]
        asked = first if whole else form.ask
        return self._render(
            "form",
            form=form,
            id=f"form-{next(self._forms)}",
            route=f"/{FOLDERS[verb.tier]}/{verb.name}",
            chat=verb.agent if verb.agent == self._brain.registry.role("conversation") else "",
            fields=[every[name] for name in asked],
            folded=[a for name, a in every.items() if whole and name not in asked],
            switched_on=[name for name, info in offered.items() if info.default is True],
        )

    def _render(self, kind: str, **values: Any) -> Markup:
        return Markup(render("part.html", kind=kind, hide=self._context.hide, **values).strip())
