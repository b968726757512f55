import warnings

import pytest

from tests.compatibility import surface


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
    before = {"f": [*surface._parameters(lambda a, b=1: None)]}
    assert bool(surface.breaks(before, {"f": [*surface._parameters(changed)]})) == broken
