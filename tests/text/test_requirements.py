import pytest

from organism.packs.writing.text.requirements import Span, read_requirements


@pytest.mark.parametrize(
    ("spelled", "in_digits"),
    [
        ("twenty-five", "25"),
        ("under seventy", "under 70"),
        ("at most ninety nine", "at most 99"),
        ("about two hundred and fifty", "about 250"),
        ("a hundred twenty-five", "125"),
        ("one thousand five hundred", "1500"),
        ("fifteen hundred", "1500"),
        ("two-three", "2-3"),
        ("twenty-thirty", "20-30"),
        ("sixteen to sixty-five", "16 to 65"),
        ("between one hundred and two hundred", "100 to 200"),
        ("between five hundred and one thousand", "500 to 1000"),
        ("between a hundred and fifty and two hundred", "150 to 200"),
    ],
)
def test_a_length_in_words_reads_as_it_does_in_digits(spelled, in_digits):
    expected = read_requirements(f"{in_digits} words").counts["words"]
    assert read_requirements(f"{spelled} words").counts == {"words": expected}


def test_a_single_paragraph_is_one():
    assert read_requirements("a single paragraph").counts == {"paragraphs": Span(1, 1)}
