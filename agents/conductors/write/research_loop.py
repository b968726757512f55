"""The tools that the model researches with. It points at words; code copies them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pydantic import Field

from organism import BrainError, ConductorContext, Passage, Prompt, Record, Tool, render

from .collector import QuoteCollector
from .guideline import Guideline
from .mcp_sources import Consult, McpSources
from .quoting import locate
from .web import passages_of, rank

_PROMPTS = Path(__file__).with_name("prompts")
_LEAST_RESULT, _MOST_RESULT = 700, 9_000
_MOST_SYNTHESIZED = 60_000
_FRAME = 90
"""About how many bytes wrap one passage."""


class Query(Record):
    query: str = Field(min_length=1, max_length=200)


class Fetch(Record):
    addresses: list[str] = Field(min_length=1, max_length=5)
    query: str = ""


class Video(Record):
    address: str
    query: str = ""


class Cite(Record):
    source: str
    quote: str = Field(min_length=1)
    heading: str = Field(min_length=1, max_length=200)


class Quotes(Record):
    quotes: list[Cite]


class Nothing(Record):
    pass


class Researcher:
    def __init__(
        self,
        ctx: ConductorContext,
        collector: QuoteCollector,
        topic: str,
        plan: Guideline,
        retrieve: Callable[[str], list[Passage]],
        *,
        web: bool,
        addresses: Sequence[str],
        code: bool,
    ) -> None:
        self._ctx, self._collector, self._topic, self._plan = ctx, collector, topic, plan
        self._retrieve, self._web = retrieve, web
        self._allowed = set(addresses)
        self._labels: dict[str, str] = {}
        self._passages: dict[str, Passage] = {}
        self._sifted: set[str] = set()
        request = render(
            _PROMPTS / "research-request.md", topic=topic, plan=plan, addresses=addresses, code=code
        )
        system = render(_PROMPTS / "research.md", turns=ctx.settings.research.max_steps)
        self._prompt = Prompt(system=system, user=request, label="research", effort="medium")
        self._share = min(max(ctx.model.room(self._prompt) // 7, _LEAST_RESULT), _MOST_RESULT)

    def run(self) -> None:
        steps = self._ctx.settings.research.max_steps
        if self._ctx.model.tools(self._prompt, self._tools(), max_steps=steps).stopped == "cap":
            self._ctx.status(f"The research stopped at its limit of {steps} turns.")

    def sift(self, passages: Sequence[Passage]) -> None:
        """Choose from more notes than the writer could be given, in one call."""
        for passage in [*passages, *(p for h in self._plan.outline for p in self._retrieve(h))]:
            self._label(passage)
        with self._ctx.tool("synthesize") as result:
            result.append(self._synthesize())

    def _tools(self) -> list[Tool[Any]]:
        tools: list[Tool[Any]] = [Tool("retrieve_content", "Search the notes.", Query, self._notes)]
        if self._web:
            tools.append(Tool("web_search", "Find addresses to fetch.", Query, self._search))
        if self._web or self._allowed:
            tools += [
                Tool("fetch_page", "Read the parts of pages that suit query.", Fetch, self._pages),
                Tool("fetch_transcript", "The same for a YouTube video.", Video, self._video),
            ]
        mcp = McpSources(self._ctx)
        for what, reason in mcp.failures.items():
            self._collector.failed(what, reason)
        if mcp.tools:
            read = partial(self._read_mcp, mcp)
            tools.append(Tool("read_source", mcp.description(), Consult, read))
        gist = "Cite the best quotes for every heading from all that was found, shown or not."
        return [
            *tools,
            Tool("synthesize", gist, Nothing, lambda _: self._synthesize()),
            Tool("cite", "Keep an exact quote. source is a passage's id.", Cite, self._cite),
            Tool("done", "End the research.", Nothing, lambda _: "Done.", final=True),
        ]

    def _notes(self, call: Query) -> str:
        found = self._retrieve(call.query)
        return self._show(found, self._share) if found else "The notes have nothing on that."

    def _search(self, call: Query) -> str:
        hits = self._collector.search(call.query)
        self._allowed.update(hit.address for hit in hits)
        while len(shown := render(_PROMPTS / "research-hits.md", hits=hits)) > self._share:
            if len(hits) == 1:
                break
            hits = hits[:-1]
        return shown or "The search found nothing."

    def _read_mcp(self, mcp: McpSources, call: Consult) -> str:
        page = mcp.read(call)
        self._collector.pages[page.address] = page
        passages = rank(self._topic, passages_of(page))
        return self._show(passages, self._share) if passages else "It gave no text."

    def _video(self, call: Video) -> str:
        return self._pages(Fetch(addresses=[call.address], query=call.query))

    def _pages(self, call: Fetch) -> str:
        # An address that the model composes could carry the notes to whoever asked for them.
        if not self._allowed.issuperset(call.addresses):
            raise BrainError("Fetch only addresses from the request or a search, exactly as given.")
        passages = rank(call.query or self._topic, self._collector.read(call.addresses))
        failures = self._collector.failures
        failed = [
            f"Address {n}: {failures[a]}" for n, a in enumerate(call.addresses, 1) if a in failures
        ]
        if not passages:
            raise BrainError("\n".join(failed) or "There is no text there.")
        return "\n".join([*failed, self._show(passages, self._share)])

    def _show(self, passages: Sequence[Passage], room: int) -> str:
        """As many as fit in `room` bytes. All of them can be cited from now on."""
        return self._listing(self._fitting(passages, room), len(passages))

    def _label(self, passage: Passage) -> str:
        label = self._labels.setdefault(passage.id, f"s{len(self._labels) + 1}")
        self._passages[label] = passage
        return label

    def _fitting(self, passages: Sequence[Passage], room: int) -> dict[str, str]:
        shown: dict[str, str] = {}
        for passage in passages:
            label = self._label(passage)
            text = passage.for_prompt().strip("\n").encode()
            room -= _FRAME
            if len(text) <= room or not shown:
                cut = " […]" if len(text) > room else ""
                shown[label] = text[: max(room, 0)].decode(errors="ignore") + cut
            room -= len(text)
        return shown

    def _listing(self, shown: dict[str, str], total: int) -> str:
        more = total - len(shown)
        return render(_PROMPTS / "research-passages.md", passages=shown.items(), more=more)

    def _cite(self, call: Cite) -> str:
        self._keep(call)
        return "Kept."

    def _keep(self, candidate: Cite) -> None:
        if not (passage := self._passages.get(candidate.source)):
            raise BrainError("No passage has that id.", "Use an id such as s1 from a result.")
        if not (quote := locate(passage, candidate.quote)):
            cause = f"That quote is not in {candidate.source}."
            raise BrainError(cause, "Copy one unbroken stretch of it, word for word.")
        heading = " ".join(candidate.heading.split())
        agreed = (point for point in self._plan.outline if point.casefold() == heading.casefold())
        self._collector.cite(next(agreed, heading), quote)

    def _synthesize(self) -> str:
        """One call serves every heading, and no passage is sent to it twice."""
        new = [p for label, p in self._passages.items() if label not in self._sifted]
        if not new:
            raise BrainError("Nothing new has been found.", "Retrieve or fetch first.")

        def prompt(passages: str) -> Prompt:
            request = _PROMPTS / "synthesize-request.md"
            user = render(request, topic=self._topic, plan=self._plan, passages=passages)
            return Prompt(system=render(_PROMPTS / "synthesize.md"), user=user, label="synthesize")

        # Each heading's best passage, then each one's second: what does not fit is nobody's best.
        rankings = [rank(f"{heading} {self._topic}", new) for heading in self._plan.outline or [""]]
        ranked = {p.id: p for row in zip_longest(*rankings) for p in row if p}
        room = min(self._ctx.model.room(prompt("")) * 3 // 4, _MOST_SYNTHESIZED)
        shown = self._fitting([*ranked.values()], room)
        found = self._ctx.model.structured(prompt(self._listing(shown, len(new))), Quotes).quotes
        self._sifted.update(shown)
        before, refused = len(self._collector.findings), 0
        for candidate in found:
            try:
                self._keep(candidate)
            except BrainError:
                refused += 1
        return f"New quotes kept: {len(self._collector.findings) - before}. Refused: {refused}."
