import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from organism.text import frontmatter

BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    "text",
    [
        "---\npublic: true\n---\nBody",
        "\ufeff--- \r\npublic: true\r\n---\r\nBody",
        "---\npublic: true\n...\nBody",
        "+++\npublic = true\n+++\nBody",
    ],
)
def test_fields_body_and_first_line(text):
    assert frontmatter.split(text) == ({"public": True}, "Body", 4)


@pytest.mark.parametrize("text", ["Body", "---\n\nSome prose.\n\n---\nMore", "---\na: 1\n"])
def test_horizontal_rules_are_not_front_matter(text):
    assert frontmatter.parse(text) == ({}, text, 1)


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("---\na: 1\ntitle: a: b\n---\n", "YAML on line 3"),
        ("---\ndate: 2024-13-45\n---\n", "month"),
        ("---\na: !!python/name:os.system\n---\n", "YAML"),
        ("+++\na =\n+++\n", "TOML"),
        (f"---\n{BOMB}---\n", "expands"),
        ("---\na: &a [*a]\n---\n", "expands"),
        (f"---\na: {'x' * 70_000}\n---\n", "longer"),
    ],
    ids=range(7),
)
def test_broken_front_matter_names_its_cause_and_stays_out_of_the_body(head, cause):
    with pytest.raises(ValueError, match=cause):
        frontmatter.parse(head + "Body")
    assert frontmatter.split(head + "Body") == ({}, "Body", head.count("\n") + 1)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text() | st.sampled_from(["no", "1.10", "a: b", "x\n---\npublic: true"]), st.text())
def test_joined_values_stay_text(value, body):
    fields = {"title": value, "tags": [value]}
    assert frontmatter.parse(frontmatter.join(fields, body))[:2] == (fields, body)
