"""The ten looks, and what is asked of every picture whatever it shows."""

from hashlib import sha256

# A title's hash indexes this table, so a new order or an eleventh entry restyles new articles.
STYLES = {
    "linocut": "A linocut print: gouged lines, black and brick-red ink on warm off-white.",
    "gouache": "Opaque gouache: flat matte shapes, visible brush edges, ochre, teal and coral.",
    "cyanotype": "A cyanotype: pale silhouettes and fine detail in deep Prussian blue.",
    "cut-paper": "Layered cut paper: crisp edges, soft shadows, sage, sand and rust.",
    "risograph": "A risograph print: grainy pink and blue inks that overlap, slightly misaligned.",
    "ink-wash": "Brush and ink wash: a few sure strokes, misty greys and one touch of vermilion.",
    "field-guide": "A naturalist's study: fine pen hatching under thin, muted watercolour.",
    "clay": "A miniature scene in modelling clay: rounded forms, pastel tones, soft daylight.",
    "stained-glass": "Stained glass: dark leading between luminous amber, emerald and cobalt.",
    "pastel-night": "Chalk pastel on indigo: smudged edges, with the subject lit in warm gold.",
}

NO_TEXT = (
    "Show no writing of any kind: no letters, words, numerals, labels, captions, logos or "
    "signatures. Leave signs, pages and screens blank."
)
FULL_BLEED = (
    "The scene is full-bleed: it runs off all four edges, with no border, frame, margin or mat."
)


def style_for(title: str) -> str:
    """The same on every machine and in every process, which `hash` is not."""
    digest = sha256(title.encode(errors="replace")).digest()
    return list(STYLES)[int.from_bytes(digest[:8]) % len(STYLES)]


def prompt(scene: str, style: str) -> str:
    """The house rules come after the author's words, so that they have the last one."""
    return "\n\n".join([scene, STYLES[style], NO_TEXT, FULL_BLEED])
