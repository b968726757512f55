import base64
import io

import pytest
from PIL import Image, ImageOps, PngImagePlugin

from organism.disk.picture_metadata import without_metadata
from tests.privacy.vault import MARKED, MARKER, NOTE, SECRET

PNG = b"\x89PNG\r\n\x1a\n" + bytes(12)


def png(word):
    return PNG + len(word).to_bytes(4) + b"IDAT" + word.encode() + bytes(4)


def photo(kind, turn=1):
    exif = Image.Exif()
    exif[0x010F], exif[0x0112] = MARKER, turn
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 7.0)})
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", MARKER)
    out, said = io.BytesIO(), MARKER.encode()
    picture = Image.linear_gradient("L").resize((48, 32)).convert("RGB")
    picture.save(out, kind, exif=exif, xmp=said, comment=said, pnginfo=text, progressive=True)
    return out.getvalue()


def sent(vault, text, name="posts/pools.md"):
    """What the decision says, and all that is then on the site."""
    done = vault.publish(vault.save(name, text))
    files = (file for file in (vault.workspace / "site").rglob("*") if file.is_file())
    return done.out, b"".join(file.read_bytes() for file in files).decode(errors="replace")


@pytest.mark.parametrize("kind", ["jpeg", "png", "gif", "webp", "avif"])
def test_a_picture_loses_its_metadata_and_no_pixel(kind):
    before = photo(kind, turn=1 if kind == "webp" else 6)
    after = without_metadata(before + MARKER.encode() * (kind == "jpeg"), kind.replace("eg", "g"))
    assert MARKER.encode() in before
    assert MARKER.encode() not in after
    assert not Image.open(io.BytesIO(after)).getexif().get_ifd(0x8825)
    was, now = (ImageOps.exif_transpose(Image.open(io.BytesIO(each))) for each in (before, after))
    assert (now.size, now.tobytes()) == (was.size, was.tobytes())


def test_a_drawing_loses_its_editors_notes_and_those_of_a_photo_in_it():
    drawing = '<svg{}><path d="M0 0"/><image href="data:image/png;base64,{}"/></svg>'
    extras = f' sodipodi:docname="{MARKER}"><!-- {MARKER} --><metadata>{MARKER}</metadata'
    inner = [photo("png"), without_metadata(photo("png"), "png")]
    before, after = (base64.b64encode(each).decode() for each in inner)
    cleaned = without_metadata(drawing.format(extras, before).encode(), "svg")
    assert cleaned == drawing.format("", after).encode()


@pytest.mark.parametrize("asked", [False, True])
def test_metadata_goes_only_when_asked_for(vault, asked):
    vault.save("posts/p.jpg", photo("jpeg"))
    _, site = sent(
        vault, f"---\nkeep_metadata: {asked}\n---\n# Pools\n\nSee.\n\n![A pool](p.jpg)\n"
    )
    assert "JFIF" in site
    assert (MARKER in site) == asked


def test_the_nearest_namesake_goes_and_never_an_excluded_or_hidden_one(vault):
    for folder in (".trash", ".cache", "diary", "a/far/away"):
        vault.save(f"{folder}/image.png", png(MARKER))
    vault.save("media/Image.png", png("rockpool"))
    vault.save("diary/own.png", png(MARKER))
    said, site = sent(vault, "See.\n\n![[image.png]] ![[own.png]] ![x](../.trash/image.png)\n")
    assert "rockpool" in site
    assert MARKER not in site
    assert "Left out own.png: it is in an excluded folder." in said


def test_a_true_tie_asks(vault):
    vault.save("one/image.png", png(MARKER))
    vault.save("two/image.png", png(MARKER + "s"))
    article = vault.save("pools.md", "# Pools\n\nSee.\n\n![[image.png]]\n")
    asked = vault.brain("publish", article, "--auto", "--no-model", "--json").json
    assert "one/image.png or two/image.png" in asked["checkpoint"]["question"]
    assert vault.brain("resume", "--answer", "yes").code == 0
    assert not vault.holding("site")


def test_comments_leave_no_field_slug_or_feed(vault):
    fields = "\n".join(
        f'{name}: "Pools %%{MARKER}%% <!-- {MARKER} -->"'
        for name in ("title", "deck", "description", "author", "slug")
    )
    said, site = sent(vault, f'---\n{fields}\ntags: ["sea %%{MARKER}%%"]\n---\nSee the pools.\n')
    assert "See the pools" in site
    assert MARKER not in site + said


def test_an_embedded_public_note_brings_its_picture_and_footnote_but_no_secret(vault):
    vault.save("sea/own.png", png("rockpool"))
    vault.save("sea/shut.md", MARKED)
    text = f"Wet.[^1] %%{MARKER}%%\n\n![](own.png)\n\n![[shut]]\n\n## More\n\n[^1]: Very.\n"
    vault.save("sea/Shore.md", f"## Rocks\n\n{text}")
    said, site = sent(vault, "Dry.[^1]\n\n- ![[shore#Rocks]]\n\n[^1]: Quite.\n")
    assert all(word in site for word in ("Wet.", "rockpool", "Very.", "Quite."))
    assert MARKER not in site
    assert "Left out shut: it is a note that is not public." in said


@pytest.mark.parametrize("text", [MARKED, f"---\npublish: false\n---\n{NOTE}"])
def test_an_embedded_note_that_is_not_public_stays(vault, text):
    vault.save("neap.md", text)
    assert MARKER not in sent(vault, "See.\n\n![[neap]]\n")[1]


def test_an_embedded_note_is_searched_for_secrets(vault, monkeypatch):
    monkeypatch.setenv("BLOG_TOKEN", SECRET)
    said, site = sent(vault, "See.\n\n![[neap]]\n")
    assert "The embedded note neap holds" in said
    assert not site


@pytest.mark.parametrize(
    ("name", "mark", "status"),
    [
        ("a.md", "private: true", "blocked"),
        ("a.md", "publish: false", "parked"),
        ("diary/a.md", "a: b", "parked"),
    ],
)
def test_an_article_answers_to_its_own_mark(vault, name, mark, status):
    article = vault.save(name, f"---\n{mark}\n---\n# Pools\n\nSee.\n")
    done = vault.brain("publish", article, "--auto", "--no-model", "--json")
    assert (done.json["status"], "privacy" in done.out) == (status, True)


def test_an_embedded_article_does_not_name_its_notes(vault):
    cited = f"[^1]: Mine, diary/{MARKER}.md, line 3 (`src:0123456789`)"
    vault.save("earlier.md", f"Rocks are wet.[^1]\n\n{cited}\n")
    site = sent(vault, "See.\n\n![[earlier]]\n")[1]
    assert "Rocks are wet." in site
    assert MARKER not in site


def test_the_front_matter_names_no_note_that_is_kept_out(vault):
    vault.save(f"diary/{MARKER}.md", NOTE)
    vault.save(f"{MARKER} two.md", MARKED)
    fields = (
        f'up: [[{MARKER}]]\nrelated: ["[[{MARKER} two#Timing]]"]\nseries: "[[spring]]"\n'
        f'description: "On [[diary/{MARKER}|a cove]]."'
    )
    said = vault.publish(vault.save("a.md", f"---\n{fields}\n---\n# Pools\n\nSee.\n"), to="folder")
    post = (vault.workspace / "outbox/pools.md").read_text()
    assert MARKER not in post
    assert all(line in post for line in ("series: spring", "description: On a cove."))
    assert "Left out `up` of the front matter" in said.out
