"""Each kind of call that `brain` makes to Gemini, through the code that a run uses."""

from functools import partial

from organism.disk.pictures import picture_kind
from organism.doors.probe.checks import Finding, Service
from organism.gemini import gemini_key
from organism.kernel.embedding.gemini import GeminiEmbedder
from organism.packs.writing.delivery.illustrations import draw
from organism.packs.writing.settings import ImageSettings
from organism.settings import EmbeddingSettings, Settings

_PASSAGES = ("Bread rises because yeast gives off gas.", "A lighthouse warns ships off rocks.")
_QUERIES = ("why bread rises", "what warns ships off rocks")


def service(settings: Settings) -> Service:
    # Under another provider, `model` names no model of Gemini's.
    chosen = settings.embedding.provider == "gemini"
    embedding = settings.embedding if chosen else EmbeddingSettings(provider="gemini")
    images = settings.images
    return Service(
        "Gemini",
        "" if gemini_key() else "GEMINI_API_KEY is not set.",
        f"four short texts embedded, and one {images.size} picture from {images.model}.",
        {"embedding": partial(_embedding, embedding), "image": partial(_image, images)},
    )


def _embedding(settings: EmbeddingSettings) -> Finding:
    embedder = GeminiEmbedder(settings)
    cosines = embedder.queries(_QUERIES) @ embedder.documents(_PASSAGES).T
    if list(cosines.argmax(axis=1)) == [0, 1]:
        return Finding(passed=True, detail=f"{embedder.name} matched each query to its passage.")
    detail = f"{embedder.name} gave vectors, but matched a query to the wrong passage."
    return Finding(passed=False, detail=detail)


def _image(settings: ImageSettings) -> Finding:
    data = draw("A plain ink drawing of a lighthouse, with no text.", "16:9", settings)
    return Finding(passed=True, detail=f"It drew a {picture_kind(data)} of {len(data):,} bytes.")
