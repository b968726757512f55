"""A few of the sequences that `benchmarks/lives.py` runs by the thousand."""

from tests.faults.lives import live


def test_ordinary_use_leaks_nothing_and_loses_nothing(tmp_path):
    tally = live(tmp_path, sequences=4, steps=12, number=1)
    assert tally["publish: done"] > 4
