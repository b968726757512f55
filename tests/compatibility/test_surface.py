import sys
import warnings
from types import SimpleNamespace

import pytest

from tests.compatibility import names, surface


def test_nothing_that_programs_rely_on_is_removed_or_renamed(kept, tmp_path):
    before, now = surface.recorded(), surface.observe(tmp_path, kept())
    assert surface.breaks(before, now) == []
    if added := [owner for owner in now if now[owner] != before.get(owner)]:
        how = "Record them: python -m tests.compatibility.surface"
        warnings.warn(f"There are additions to {', '.join(added)}. {how}", stacklevel=1)


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda a, b=1, c=2: None, False),
        (lambda a=0, b=1: None, False),
        (lambda a, renamed=1: None, True),
        (lambda a, c=2, b=1: None, True),
        (lambda a, *, b=1: None, True),
        (lambda a, b: None, True),
        (lambda a, b=1, *, c: None, True),
    ],
)
def test_a_signature_may_only_grow(changed, broken):
    before = {"f": [*names.parameters(lambda a, b=1: None)]}
    assert bool(surface.breaks(before, {"f": [*names.parameters(changed)]})) == broken


def broken_names(home):
    before = {key: facts for key, facts in surface.recorded().items() if key.startswith("python ")}
    return surface.breaks(before, surface.python_names(home, before))


def test_a_rename_in_text_or_behind_ctx_is_a_break(tmp_path, monkeypatch):
    from organism import ConductorContext
    from organism.text import slug

    assert broken_names(tmp_path / "before") == []  # This also imports all that needs the names.
    roots = {"ctx": names.Reached(kinds=(ConductorContext,))}
    (gate,), (model,) = (names.resolve(path, roots).kinds for path in ("ctx.gate()", "ctx.model"))
    monkeypatch.delattr(gate, "clearance")
    monkeypatch.delitem(gate.__annotations__, "clearance")
    monkeypatch.delattr(model, "available")
    monkeypatch.delattr(slug, "slugify")
    assert {
        "python ctx.gate() lost clearance",
        "python ctx.model lost available",
        "python organism.text.slug: lost slugify",
    } <= set(broken_names(tmp_path))


def test_a_name_may_live_on_as_an_alias(tmp_path, monkeypatch):
    from organism.text import counts, slug

    moved = SimpleNamespace(slugify=slug.slugify)
    monkeypatch.delattr(slug, "slugify")
    monkeypatch.setattr(slug, "__getattr__", moved.__getattribute__, raising=False)
    monkeypatch.setitem(sys.modules, "organism.text.counts", SimpleNamespace(**vars(counts)))
    assert broken_names(tmp_path) == []
