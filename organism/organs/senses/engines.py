"""The search engines: ddgs, or the user's SearXNG."""

import json
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import urlencode, urlsplit

from organism.errors import BrainError
from organism.organs.senses.download import Resolver, StatusError, download
from organism.organs.senses.pages import one_line
from organism.organs.senses.protocol import Hit
from organism.settings import ResearchSettings

MAX_HITS = 8

Rows = Iterable[Mapping[str, object]]
Engine = Callable[[str, float], Rows]
"""From a query and a timeout, results in the shape that ddgs gives."""


def ddgs(query: str, timeout: float) -> Rows:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        return DDGS(timeout=max(1, round(timeout))).text(query, max_results=MAX_HITS)
    except DDGSException as error:
        cause = f"The search failed: {one_line(str(error)).rstrip('.')}."
        if "no results" in str(error).lower():  # ddgs says this of a block too.
            cause = "The search gave no results, and may have been blocked."
        mend = (
            "Try later or in other words; or, under [research] in brain.toml, set searxng, or "
            "claude_search = true for Anthropic's web search."
        )
        raise BrainError(cause, mend) from error


def searxng(query: str, server: str, settings: ResearchSettings, resolve: Resolver) -> Rows:
    base = server.rstrip("/").removesuffix("/search")
    # The user named this server, so it may be private. The pages that it finds may not.
    trusting = settings.model_copy(update={"private_hosts": [urlsplit(base).hostname or ""]})
    try:
        address = f"{base}/search?{urlencode({'q': query, 'format': 'json'})}"
        results = json.loads(download(address, trusting, resolve).data)["results"]
        return [
            {"href": row.get("url"), "title": row.get("title"), "body": row.get("content")}
            for row in results
        ]
    except StatusError as error:
        mend = "Add json to search.formats in its settings.yml." if error.status == 403 else ""
        raise BrainError(f"SearXNG answered {error.status}.", mend) from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = "The search server did not answer as SearXNG does."
        raise BrainError(cause, "Check searxng under [research] in brain.toml.") from error


def hits(rows: Rows) -> list[Hit]:
    found: dict[str, Hit] = {}
    for row in rows:
        address, title, body = (str(row.get(key) or "") for key in ("href", "title", "body"))
        if address.startswith(("http://", "https://")) and address == one_line(address, 2000):
            hit = Hit(address=address, title=one_line(title), snippet=one_line(body, 300))
            found.setdefault(address, hit)
    return list(found.values())[:MAX_HITS]
