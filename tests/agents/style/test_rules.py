"""Each rule, where it points, and what it leaves alone."""

import pytest

from organism.text.markdown import plain


def sentences(count, size):
    return " ".join(f"Word{n} {'and ' * (size - 2)}end." for n in range(count))


ARTICLE = """\
# Slack Water

### When to cross the bar

The stream stops twice a day.

## Why it stops

The flood ends before the ebb begins.

![A still buoy](image: a buoy upright in calm water)

:::tip
Leave early.
:::

## When to go

Read the table first.
"""
DOCS = "# Read a Table\n\nYou need a table.\n\n## Steps\n\n1. Find the date.\n2. Read across.\n"


@pytest.mark.parametrize(
    ("text", "rule", "severity"),
    [
        ("", "empty", "high"),
        ("Needless to say, it floats.", "banned-term", "high"),
        ("We are utilizing the tide.", "preferred-term", "medium"),
        ("Sure! Here’s the revised article.", "chatter", "high"),
        ("Ask [insert name] about it.", "chatter", "high"),
        ("We delve into tides.", "stock-phrase", "medium"),
        ("It’s not just water, it’s a way of life.", "stock-phrase", "medium"),
        (sentences(1, 46), "sentence-length", "low"),
        (sentences(1, 61), "sentence-length", "medium"),
        (sentences(5, 40), "paragraph-length", "low"),
        ("It rises. It turns at noon. It falls.", "repeated-opening", "low"),
        ("It rises. It turns at noon. It falls. It rests.", "repeated-opening", "medium"),
        (sentences(8, 6), "monotony", "medium"),
        (sentences(8, 21), "monotony", "low"),
        (f"{sentences(1, 8)}\n\n{sentences(1, 8)}", "repetition", "medium"),
        ("Up—down. In—out. Ebb—flood. High—low.", "dashes", "low"),
    ],
)
def test_each_rule_of_prose(found, text, rule, severity):
    assert found(text) == {(rule, severity)}


@pytest.mark.parametrize(
    "text",
    [
        sentences(1, 45),
        sentences(7, 6),
        "The hull is robust.",
        "Seals aren't just wet at sea, they're always wet.",
        "If it floods, wait. If it ebbs, go. If it is slack, hurry. If in doubt, ask.",
        "The moon pulls. The sea follows. The boat lifts.",
        'She wrote "needless to say, we delve into it" and left.',
        "> Needless to say, we delve into it.",
        "Call `utilize()` or `delve into`.",
        "Run it:\n\n```\n# needless to say, utilize it\n:::oops\n```\n\n    delve into",
        "It floats.[^1]\n\n[^1]: Needless to say, by Anon",
    ],
)
def test_what_is_left_alone(found, text):
    assert found(text) == set()


def test_suspect_words_count_together_unless_the_profile_allows_them(found):
    text = "A robust hull gives seamless and holistic sailing."
    assert found(text) == {("stock-word", "medium"), ("stock-word", "low")}
    assert found(text, rules="allowed: [robust]") == set()


@pytest.mark.parametrize(
    "phrase",
    [
        "It's worth noting",
        "It’s worth noting",
        "Itʼs also worth mentioning",
        "It is important to note",
        "Here is the kicker",
        "Can’t be overstated",
        "Whether you are a beginner",
        "Game\u2011changing",
    ],
)
def test_a_stock_phrase_is_found_and_allowed_however_it_is_typed(style, phrase):
    text = f"{phrase}: the tide turns."
    (issue,) = style(text).json["issues"]
    assert (issue["rule"], issue["quote"]) == ("stock-phrase", phrase)
    assert style(text, rules=f'allowed: ["{phrase}"]').json["issues"] == []


def test_a_preference_about_case_or_a_longer_name(style):
    rules = "preferred: {Github: GitHub, Node: Node.js}"
    assert style("GitHub runs Node.js.", rules=rules).json["issues"] == []
    issues = style("Github runs Node.", rules=rules).json["issues"]
    assert [issue["quote"] for issue in issues] == ["Github", "Node"]


def test_an_issue_points_at_its_words_in_the_file(style):
    text = (
        "---\nlang: en\n---\n# Utilize Tides\n\nOne.\n\n```\ncode\n```\n\n"
        "Dr. Low came. She said that,\n**needless to say**, it floats.\n\n- We utilize it.\n"
    )
    done = style(text)
    assert done.code == 1
    assert [(i["line"], i["location"], i["quote"], i["profile"]) for i in done.json["issues"]] == [
        (13, "paragraph 2, sentence 2", "needless to say", "terminology"),
        (4, "title", "Utilize", "terminology"),
        (15, "list item after paragraph 2", "utilize", "terminology"),
    ]


@pytest.mark.parametrize(
    ("format", "text", "rule"),
    [
        ("article", ARTICLE, None),
        ("article", ARTICLE.partition("bar\n")[2], "title"),
        ("article", ARTICLE.replace("Slack Water", "A B C D E F G"), "title-length"),
        ("article", ARTICLE.replace("### When to cross the bar", ""), "deck"),
        ("article", ARTICLE.replace("## When to go", ""), "three-parts"),
        ("article", ARTICLE.replace(":::tip", ":::danger"), "callout-kind"),
        ("article", ARTICLE.replace(":::\n", ""), "callout-open"),
        ("article", ARTICLE.replace(":::tip\nLeave early.\n:::", ""), "callouts"),
        ("article", ARTICLE.replace("A still buoy", ""), "figure-alt"),
        ("article", ARTICLE.replace(" a buoy upright in calm water", ""), "figure-prompt"),
        ("article", ARTICLE + "\n![A buoy](b.png)\n" * 3, "figures"),
        ("docs", DOCS, None),
        ("docs", DOCS.replace("1.", "-").replace("2.", "-"), "steps"),
        ("docs", DOCS.replace("You need a table.", ""), "docs-opening"),
        ("post", "Tides lag.\n\n#sea #moon #boats", None),
        ("post", "Tides **lag**.", "post-markup"),
        ("post", sentences(1, 40), "hook"),
        ("post", "Tides lag.\n\n#sea #moon #boats #sun", "hashtags"),
        ("post", f"Tides lag.\n\n{sentences(3, 30)}", "post-paragraph"),
        ("post", "Tides lag.\n\n" + "🌊" * 1500, "post-length"),
    ],
)
def test_each_rule_of_layout(found, format, text, rule):
    assert {name for name, _ in found(text, "--format", format)} == {rule} - {None}


def test_instructions_silence_the_house_rules_that_they_override(found):
    text = f"# Tides\n\n{sentences(5, 40)}\n\nIt turns.\n\nThen it falls."
    house = {rule for rule, _ in found(text, "--format", "article")}
    assert house == {"deck", "three-parts", "callouts", "figures", "paragraph-length"}
    asked = ("--format", "article", "--instructions", "three paragraphs, no figures")
    assert found(text, *asked) == set()


def test_broken_instructions_point_at_what_is_too_much(style):
    text = "# Tides\n\nOne.\n\nTwo.\n\n![A buoy](image: a buoy)\n\nThree.\n\nFour."
    done = style(text, "--format", "article", "--instructions", "three paragraphs, no figures")
    assert done.code == 1
    assert [(i["rule"], i["line"]) for i in done.json["issues"]] == [
        ("instructions-figures", 7),
        ("instructions-paragraphs", 11),
    ]


@pytest.mark.parametrize(
    "extra",
    [
        "It **turns\nagain** at [noon](https://example.org).[^1]",
        "## A *part*",
        "- A `step`.[^1]",
        "![A buoy](b.png)",
        "![A buoy](image: a buoy)",
        "| a | b |\n|-|-|\n| 1 | 2 |",
        "```sh\nls\n```",
    ],
)
def test_a_layout_issue_quotes_the_text_as_it_renders(style, extra):
    text = f"# Tides\n\nOne.\n\n{extra}\n\n[^1]: A note"
    asked = "one paragraph, no headings, no bullets, no figures, no tables, no code"
    (issue,) = style(text, "--instructions", asked).json["issues"]
    assert issue["quote"] in plain(text)


@pytest.mark.parametrize(
    ("instructions", "rule"),
    [
        ("under 5 words", "words"),
        ("300 words", "words"),
        ("3-5 bullets", "bullets"),
        ("at least two sections", "headings"),
        ("no emoji or hashtags", "emoji"),
        ("include a table", "tables"),
        ('avoid the word "simply"', "term"),
        ('call it "Slack Water"', "title"),
        ("keep each paragraph under 3 words", None),
        ("no code; one paragraph", None),
    ],
)
def test_instructions_are_verified(found, instructions, rule):
    issues = found("# Tides\n\nThe sea simply rises and falls 🌊.", "--instructions", instructions)
    assert issues == ({(f"instructions-{rule}", "high")} if rule else set())


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Die See steigt. Die See fällt. Die See ist überall — und das ist nicht neu.", "Überall"),
        ("Море поднимается. Море опускается. Море — это, конечно, сила.", "конечно"),
        ("海水上涨。海水下落。众所周知月亮引起潮汐。", "众所周知"),
    ],
)
def test_other_languages_get_their_terms_checked_and_no_english_rules(style, text, term):
    (issue,) = style(text, rules=f"banned: [{term}]").json["issues"]
    assert (issue["quote"], issue["location"]) == (term.lower(), "paragraph 1, sentence 3")


def test_a_file_that_cannot_be_reviewed(brain, style, tmp_path):
    assert brain("style", tmp_path / "none.md").code == 2
    for text, cause in (("a " * 500_001, "1 MB"), ("\0\1\2\3", "binary")):
        refused = style(text)
        assert refused.code == 2
        assert cause in refused.out + refused.err
