"""A short run of `benchmarks/fuzz.py`, and what must hold of any text."""

from random import Random

import pytest

from organism.text import frontmatter
from organism.text.headers import read_headers, write_headers
from organism.text.markdown import blocks, hide, prose
from tests.faults.fuzzing import PARSERS, soup


@pytest.fixture
def texts():
    random = Random(1)
    return [soup(random) for _ in range(60)]


def test_no_parser_raises_anything_but_its_own_refusal(texts):
    crashes = []
    for text in texts:
        for name, parse in PARSERS.items():
            try:
                parse(text)
            except Exception as error:
                crashes.append((name, text, error))
    assert crashes == []


def test_masking_moves_nothing_and_blocks_stay_within_the_text(texts):
    for text in texts:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
        assert len(prose(text)) == len(text)
        assert hide(text).count("\n") + 1 == lines
        assert all(1 <= block.lines[0] <= block.lines[1] <= lines for block in blocks(text))


def test_a_value_reads_back_and_never_poses_as_another_field(texts):
    for text in texts:
        assert frontmatter.split(frontmatter.join({"title": text}, ""))[0] == {"title": text}
        assert list(read_headers(write_headers(text, {"Topic": text}))) == ["topic"]
