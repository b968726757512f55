"""Search the web through Anthropic's own tool. It is a model call: counted, kept and budgeted."""

from typing import TYPE_CHECKING, Any

from organism.errors import ModelError
from organism.kernel.model.exchange import Json, Reply, Request
from organism.kernel.model.prompt import Prompt
from organism.organs.senses.engines import hits
from organism.organs.senses.protocol import Hit, Senses

if TYPE_CHECKING:
    from organism.kernel.model.service import Model

# Called directly, the tool gives its results whole, and not as the model's own code sifts them.
_TOOL = {
    "type": "web_search_20260318",
    "name": "web_search",
    "max_uses": 1,
    "allowed_callers": ["direct"],
}
_SYSTEM = "Search the web once, with the user's words as the query. Then reply: done."


class ClaudeSearch:
    """Senses, with Claude as the search engine."""

    def __init__(self, senses: Senses, model: "Model") -> None:
        self._senses = senses
        self._model = model

    def __getattr__(self, name: str) -> Any:
        return getattr(self._senses, name)

    def search(self, query: str) -> list[Hit]:
        request = Request.of(Prompt(_SYSTEM, query, effort="low"))
        request = request.model_copy(update={"tools": [_TOOL]})
        rows = self._model._on().obtain(request, _results, "web search")
        return hits({"href": row.get("url"), "title": row.get("title")} for row in rows)


def _results(reply: Reply) -> list[Json]:
    """Addresses come from the tool alone: one in the model's own words may be made up."""
    for block in reply.content:
        if block["type"] == "web_search_tool_result":
            if isinstance(found := block["content"], list):
                return found
            raise ValueError(f"The search failed: {found.get('error_code')}.")
    raise ModelError(
        "The model made no web search.",
        "Only Anthropic's own server can. Otherwise remove `claude_search` from [research].",
    )
