from datetime import UTC, datetime

import pytest

from organism import Edition, InputError, KeptSource, Order
from organism.disk.pictures import MAX_PICTURE_BYTES
from organism.order import Cargo
from organism.packs.writing.delivery.posts import compose
from organism.packs.writing.targets import folder, linkedin
from organism.text import frontmatter
from organism.text.markdown import blocks
from organism.workspace import Workspace
from tests.agents.publish.desk import PNG

OPEN = KeptSource(
    id="a" * 10, kind="note", title="Open", origin="o.md", text="Gulls cry. Crabs hide in weed."
)
SECRET = "[^1]: Diary, me/diary.md, line 3 (`src:bbbbbbbbbb`)"


@pytest.fixture
def preview(tmp_path):
    def make(text):
        article = tmp_path / "my-file.md"
        article.write_text(text)
        cargo = Cargo.load(Order(target="folder", article=article), Workspace(tmp_path))
        sources = {OPEN.id: OPEN}
        return compose(cargo, Edition(id="t", slug="s", date=datetime.now(UTC), sources=sources))

    return make


@pytest.mark.parametrize(
    ("text", "title", "deck", "body"),
    [
        ("# A *b*\n\n### Deck\n\nText.", "A b", "Deck", "Text.\n"),
        ("A\n===\n\nText.", "A", "", "Text.\n"),
        ("## A\n\n### B\n\nText.", "A", "", "### B\n\nText.\n"),
        ("Text.", "my file", "", "Text.\n"),
        ("+++\ntitle = 'A'\nsubtitle = 'D'\n+++\n# Part\n\nText.", "A", "D", "# Part\n\nText.\n"),
        ("# A\n### One\nText.\n### Two", "A", "", "### One\nText.\n### Two\n"),
        ("# <script>x</script> {{ ../潮\n\nText.", "<script>x</script> {{ ../潮", "", "Text.\n"),
    ],
)
def test_title_and_deck(preview, text, title, deck, body):
    post = preview(text).post
    assert (post.title, post.deck, post.body) == (title, deck, body)


def test_the_authors_front_matter_stays_and_ours_goes(preview):
    text = "---\ntask: t\nprofile: p\nauthor: Me\nup: '[[private/Index|home]]'\n---\nText."
    assert preview(text).post.fields == {"author": "Me", "up": "home"}


@pytest.mark.parametrize("text", ["", "# Only a title", "---\ntitle: a: b\n---\nText."])
def test_what_cannot_be_a_post_is_refused(preview, text):
    with pytest.raises(InputError, match=r"my-file\.md"):
        preview(text)


def test_private_citations_go_and_the_rest_are_renumbered(preview, tmp_path):
    made = preview(
        "One.[^1] Crabs hide.[^2][^1] Web.[^3] Aside.[^x] Mine.[^own]\n\n## References\n\n"
        f"{SECRET}\n[^2]: Open, o.md, line 1 (`src:{OPEN.id}`)\n"
        "[^3]: Page, <https://example.org/a> (`src:cccccccccc`)\n[^x]: By the way.\n"
    )
    assert made.withheld == 1
    assert made.post.body == (
        "One. Crabs hide.[^1] Web.[^2] Aside.[^x] Mine.\n\n## References\n\n"
        "[^1]: Open: “Crabs hide in weed.”\n[^2]: Page <https://example.org/a>\n\n"
        "[^x]: By the way.\n"
    )
    target = linkedin.target(Order(target="linkedin"), {}, tmp_path)
    post, comment = (file.read_text() for file in target.deliver(made.post, None).files)
    assert post == "One. Crabs hide. Web. Aside. Mine.\n"
    assert comment == "References\n• Open\n• Page https://example.org/a\n• By the way.\n"


@pytest.mark.parametrize(
    "definition",
    [SECRET, SECRET.replace(", line", ",\nline"), f"{SECRET}\n{SECRET}", f"> {SECRET}"],
)
def test_an_emptied_references_block_leaves_no_trace(preview, definition):
    post = preview(f"One.[^1]\n\n## References\n\n{definition}\n\n---\n\nSigned.").post
    assert post.body == "One.\n\n---\n\nSigned.\n"


def test_comments_and_links_to_notes_go_and_code_stays(preview):
    code = f"```\n%%a%% <!-- b --> [[c]] [^own] ![d](e.png)  \n\n\n{SECRET}\n```\n\n`[[f]]`\n"
    post = preview(
        "A%%x%% [[dir/Note]] [[N|alias]]\n<!-- y\nz -->\n[mine](../me/diary.md) [ref][r] "
        f"[web](https://example.org/a.md) [site](/about/)\n\n[r]: file:///x/y.pdf\n\n{code}"
    ).post
    web = "[web](https://example.org/a.md) [site](/about/)"
    assert post.body == f"A Note alias\nmine ref {web}\n\n{code}"


@pytest.mark.parametrize(
    "form",
    [
        "![Alt](img/a%20b.png)",
        "![Alt](<img/a b.png>)",
        "![Alt][p]\n\n[p]: img/a%20b.png",
        "![[a b.png|Alt|300]]",
        '<img alt="Alt" src="img/a b.png">',
        "[![Alt](img/a%20b.png)](https://example.org)",
    ],
)
def test_a_picture_travels_however_it_is_written(preview, tmp_path, form):
    for name in "img", ".obsidian":
        (tmp_path / name).mkdir()
    (tmp_path / "img" / "a b.png").write_bytes(PNG)
    post = preview(f"---\ncover: img/a b.png\n---\n{form}").post
    assert post.pictures == {post.cover: PNG}
    assert not post.fields
    assert post.cover in post.body
    assert "Alt" in post.body
    assert "img/" not in post.body


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gone.png", None),
        ("key.png", b"-----BEGIN"),
        ("notes.txt", PNG),
        ("big.png", PNG + bytes(MAX_PICTURE_BYTES)),
        ("a.svg", b"<svg><script>1</script></svg>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_stays_behind_and_is_reported(preview, tmp_path, name, content):
    if content:
        (tmp_path / name).write_bytes(content)
    made = preview(f"Above.\n\n![Alt]({name})\n\nBelow.")
    assert (made.post.body, made.post.pictures) == ("Above.\n\nBelow.\n", {})
    assert name in made.notices[0]


def test_a_folder_keeps_an_awkward_title_as_text(preview, tmp_path):
    title = '<script>: "a" {{ b }} ../潮'
    post = preview(frontmatter.join({"title": title}, "Text.")).post
    (file,) = folder.target(Order(target="folder"), {}, tmp_path).deliver(post, None).files
    text = file.read_text()
    assert frontmatter.parse(text)[0]["title"] == blocks(text)[0].text == title


@pytest.mark.parametrize(
    "before", ["Text.[^1]\n", "Text.[^1]\n\n> ", "- Text.[^1]\n  ", ":::note\nText.[^1]\n\n"]
)
@pytest.mark.parametrize("note", [SECRET, SECRET.replace(", line", ",\nline")])
def test_a_private_citation_goes_wherever_it_is_defined(preview, before, note):
    assert "diary" not in preview(before + note).post.body.lower()


def test_a_citation_that_would_be_read_as_text_is_refused(preview):
    with pytest.raises(InputError, match="margin"):
        preview(f"Text.[^1]\n      {SECRET}")
