"""Each kind of call that `brain` makes to Gemini, through the code that a run uses."""

from functools import partial

from organism.doors.probe.checks import Check, LiveService, Outcome
from organism.gemini import gemini_key
from organism.kernel.embedding.gemini import GeminiEmbedder
from organism.settings import EmbeddingSettings, Settings
from organism.text.counts import counted

_PASSAGES = ("Bread rises because yeast gives off gas.", "A lighthouse warns ships off rocks.")
_QUERIES = ("why bread rises", "what warns ships off rocks")


def service(settings: Settings, more: dict[str, Check], more_calls: int) -> LiveService:
    # Under another provider, `model` names no model of Gemini's.
    chosen = settings.embedding.provider == "gemini"
    embedding = settings.embedding if chosen else EmbeddingSettings(provider="gemini")
    return LiveService(
        "Gemini",
        "" if gemini_key() else "GEMINI_API_KEY is not set.",
        "four short texts embedded"
        + (f", and {counted(more_calls, 'call')} for: {', '.join(more)}." if more else "."),
        {"embedding": partial(_embedding, embedding), **more},
    )


def _embedding(settings: EmbeddingSettings) -> Outcome:
    embedder = GeminiEmbedder(settings)
    cosines = embedder.queries(_QUERIES) @ embedder.documents(_PASSAGES).T
    if list(cosines.argmax(axis=1)) == [0, 1]:
        return Outcome(passed=True, detail=f"{embedder.name} matched each query to its passage.")
    detail = f"{embedder.name} gave vectors, but matched a query to the wrong passage."
    return Outcome(passed=False, detail=detail)
