"""The research so far. Every quote enters research.md through here, checked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import quote as encode

from organism import BrainError, ConductorContext, Hit, KeptSource, Page, Passage
from organism.packs.writing.text.citations import source_id
from organism.packs.writing.text.research import FIRST_TYPED, Finding, reads_back, write_research

from .mcp_sources import SCHEME
from .reading import Quote
from .web import passages_of


class QuoteCollector:
    def __init__(
        self,
        ctx: ConductorContext,
        task: str,
        topic: str,
        outline: Sequence[str],
        on_progress: Callable[[str], None],
    ) -> None:
        self._ctx, self._task, self._topic = ctx, task, topic
        self._outline, self._on_progress = outline, on_progress
        self.findings: list[Finding] = []
        self.pages: dict[str, Page] = {}
        self.failures: dict[str, str] = {}

    def search(self, query: str) -> list[Hit]:
        try:
            return self._ctx.senses.search(query)
        except BrainError as error:
            self.failed("the web search", str(error))
            raise

    def read(self, addresses: Sequence[str]) -> list[Passage]:
        """The passages of those pages that can be read. The others are noted."""
        new = [a for a in addresses if a not in self.pages and a not in self.failures]
        if new:
            self._ctx.status(f"Reading {new[0] if len(new) == 1 else f'{len(new)} pages'}")
            for result in self._ctx.senses.fetch(new):
                if isinstance(result, Page):
                    self.pages[result.address] = result
                else:
                    self.failed(result.address, result.reason)
        pages = [self.pages[a] for a in dict.fromkeys(addresses) if a in self.pages]
        return [passage for page in pages for passage in passages_of(page)]

    def cite(self, section: str, quote: Quote) -> None:
        """Add a quote, unless it is there already. Raises `BrainError` if it cannot be used."""
        source = self._source(quote.passage)
        same = (finding for finding in self.findings if finding.source.id == source.id)
        if any(quote.markdown in f.quote and _within(quote.lines, f.lines) for f in same):
            return
        if len(self.findings) + 1 >= FIRST_TYPED:
            raise BrainError(f"research.md is full, with {len(self.findings)} quotes.")
        # The lines of a page's extracted text would mean nothing to a reader.
        lines = quote.lines if source.kind == "note" else None
        finding = Finding(1, section, source, quote.markdown, lines)
        if not reads_back(finding):
            raise BrainError("Its markup would change its meaning in research.md.")
        if all(other.source.id != source.id for other in self.findings):
            self._ctx.mind.keep_source(self._task, source)
        self.findings.append(finding)
        self._on_progress(self.text())
        self._ctx.chunk(f"{quote.markdown}\n\n")

    def text(self) -> str:
        order = list(dict.fromkeys(["", *self._outline, *(f.section for f in self.findings)]))
        findings = sorted(self.findings, key=lambda finding: order.index(finding.section))
        numbered = [replace(finding, number=n) for n, finding in enumerate(findings, 1)]
        return write_research(self._topic, numbered, self.failures)

    def failed(self, what: str, reason: str) -> None:
        self.failures[what] = reason
        self._ctx.status(f"Could not use {what}: {reason}")

    def quotes_from(self, passage: Passage) -> bool:
        id = self._source(passage).id
        return any(finding.source.id == id for finding in self.findings)

    def _source(self, passage: Passage) -> KeptSource:
        if page := self.pages.get(passage.source):
            # A page chooses its title and address, and neither may pass for a source's id.
            origin = encode(page.address, safe="%/:?#@!$&'()*+,;=~[]")
            origin = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", origin).replace("src:", "src%3A")
            return KeptSource(
                id=source_id(origin, page.text),
                kind="web",
                title=page.title.replace("src:", "src "),
                origin=origin,
                text=page.text,
                public=not page.address.startswith(SCHEME),
            )
        return kept(passage)


def kept(passage: Passage) -> KeptSource:
    """A passage of a note, as a task keeps it."""
    return KeptSource(
        id=source_id(f"{passage.source}:{passage.lines[0]}", passage.text),
        kind="note",
        title=passage.title,
        origin=passage.source,
        text=passage.text,
        headings=passage.headings,
        lines=passage.lines,
        page=passage.page,
        public=passage.public,
        parents=passage.parents,
        date=passage.date if passage.dated else None,
        properties=passage.properties,
        outdated=passage.outdated,
    )


def _within(lines: tuple[int, int], others: tuple[int, int] | None) -> bool:
    return not others or (others[0] <= lines[0] and lines[1] <= others[1])
