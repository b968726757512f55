"""What the Messages API refuses. The wording of each refusal is this project's own."""

import hashlib
import json
import re

VERSIONS = {"2023-06-01", "2026-10-21"}
_FAMILIES = {
    "sonnet": "5-6 5-5 5 4-6",
    "opus": "5-6 5-5 5 4-8 4-7 4-6 4-5 4-5-20251101",
    "haiku": "5-5 4-5 4-5-20251001",
    "fable": "5-2 5-1 5",
    "mythos": "5-2 5-1 5",
}
MODELS = {f"claude-{name}-{tail}" for name, tails in _FAMILIES.items() for tail in tails.split()}
EFFORTS = {"low": 0.1, "medium": 0.4, "high": 1, "xhigh": 2, "max": 4}
"""How much each thinks, beside `high`. The shares are made up."""
WEB_SEARCH = "web_search_20260318"
_FIELDS = {
    *("model", "max_tokens", "messages", "system", "stream", "tools", "tool_choice", "thinking"),
    *("output_config", "cache_control", "metadata", "stop_sequences", "service_tier", "speed"),
    *("container", "diagnostics", "inference_geo"),
}
_BLOCK_FIELDS = {
    "text": {"text", "citations", "cache_control"},
    "thinking": {"thinking", "signature"},
    "tool_use": {"id", "name", "input", "caller", "toolset_name", "cache_control"},
    "tool_result": {"tool_use_id", "content", "is_error", "cache_control"},
}
_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems"),
}


class Refusal(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def refuse_if(condition, message, status=400):
    if condition:
        raise Refusal(message, status)


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def bare(block):
    return {name: value for name, value in block.items() if name != "cache_control"}


def parts(body):
    """Every tool and block, in the order in which the cache reads them."""
    said = [block for message in body["messages"] for block in blocks(message["content"])]
    return [*body.get("tools", []), *blocks(body.get("system") or []), *said]


def tokens(found):
    return sum(len(part.get("text") or json.dumps(bare(part))) * 2 // 5 + 1 for part in found)


def effort(body):
    return body.get("output_config", {}).get("effort")


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def signature(body, thinking):
    """Binds thinking to its own words and to all that came before it."""
    return f"{digest(thinking)[:16]}.{digest([bare(part) for part in parts(body)])[:16]}"


def check_headers(headers, key):
    given = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
    refuse_if(given != key, "invalid API key", 401)
    refuse_if(headers.get("anthropic-version") not in VERSIONS, "anthropic-version is not valid")


def check_body(body, *, paused, window):
    for name in ("model", "max_tokens", "messages"):
        refuse_if(not body.get(name), f"{name}: field required")
    for name in body:
        refuse_if(name not in _FIELDS, f"{name}: extra inputs are not permitted")
    model = body["model"]
    refuse_if(model not in MODELS, f"model: {model}", 404)
    longest = 64_000 if "-4-5" in model else 128_000
    refuse_if(not 1 <= body["max_tokens"] <= longest, "max_tokens: out of range")
    refuse_if(effort(body) not in (None, *EFFORTS), "output_config.effort: not a level")
    refuse_if(effort(body) and "haiku-4-5" in model, "this model takes no effort parameter")
    strict = re.fullmatch(r"claude-(sonnet|opus)-5-[56]", model)
    forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
    refuse_if(strict and forced, "tool_choice: this model cannot be forced to use a tool")
    refused = {
        "claude-sonnet-5-5": ["disabled"],
        "claude-sonnet-5-6": ["disabled", "between_tools"],
    }
    thinking = body.get("thinking", {}).get("type")
    refuse_if(thinking in refused.get(model, []), f"thinking: {thinking} is not supported")
    last = body["messages"][-1]
    prefill = last["role"] == "assistant" and blocks(last["content"]) not in paused
    refuse_if(prefill and "-4-5" not in model, "this model does not support prefill")
    _check_blocks(body)
    _check_tool_results(body["messages"])
    _check_thinking(body)
    for tool in body.get("tools", []):
        refuse_if(not re.fullmatch(r"[\w-]{1,128}", tool["name"], re.ASCII), "tools: bad name")
        if tool.get("type") == WEB_SEARCH:
            refuse_if(tool["name"] != "web_search", "tools: that tool's name is fixed")
            continue
        refuse_if(tool["input_schema"].get("type") != "object", "input_schema: must be an object")
        if tool.get("strict"):
            _check_schema(tool["input_schema"], tool["input_schema"])
    names = [tool["name"] for tool in body.get("tools", [])]
    refuse_if(len(set(names)) < len(names), "tools: names must be unique")
    if shape := body.get("output_config", {}).get("format"):
        _check_schema(shape["schema"], shape["schema"])
        cited = [part.get("citations") for part in parts(body) if part.get("type") != "text"]
        refuse_if(any(c and c.get("enabled") for c in cited), "citations cannot go with a format")
    schemas = [tool["input_schema"] for tool in body.get("tools", []) if tool.get("strict")]
    refuse_if(len(schemas) > 20, "tools: too many are strict")
    _check_size([*schemas, *([shape["schema"]] if shape else [])])
    refuse_if(tokens(parts(body)) > window, "prompt is too long")


def _check_size(schemas):
    """The limits hold for all of a request's schemas together."""
    optional, unions = [], []

    def note(node):
        if node.get("type") == "object":
            fields = node.get("properties", {})
            optional.extend(fields.keys() - node.get("required", []))
            unions.extend(name for name in fields if "anyOf" in fields[name])
        return node

    json.loads(json.dumps(schemas), object_hook=note)
    refuse_if(len(optional) > 24, "schema: too many optional parameters")
    refuse_if(len(unions) > 16, "schema: too many parameters with union types")


def _check_blocks(body):
    for message in body["messages"]:
        refuse_if(message["role"] not in ("user", "assistant", "system"), "unknown role")
        refuse_if(message["content"] == [], "messages must have non-empty content")
    for part in parts(body):
        kind = part.get("type")
        refuse_if(kind == "text" and not part["text"].strip(), "text blocks must be non-empty")
        extra = part.keys() - {"type"} - _BLOCK_FIELDS.get(kind, part.keys())
        refuse_if(extra, f"{sorted(extra)}: extra inputs are not permitted")
    marks = sum(bool(part.get("cache_control")) for part in [body, *parts(body)])
    refuse_if(marks > 4, "at most 4 blocks may have cache_control")


def _check_tool_results(messages):
    waiting = []
    for message in [*messages, {"content": []}]:
        content = blocks(message["content"])
        answered = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        refuse_if(sorted(answered) != sorted(waiting), "tool_use and tool_result ids do not match")
        leading = content[: len(answered)]
        refuse_if(any(b["type"] != "tool_result" for b in leading), "tool_result must come first")
        waiting = [block["id"] for block in content if block["type"] == "tool_use"]


def _check_thinking(body):
    binds = re.fullmatch(r"claude-((sonnet|opus)-5-[56]|fable-5-[12])", body["model"])
    for index, message in enumerate(body["messages"]):
        for block in blocks(message["content"]):
            if block["type"] == "thinking":
                before = body | {"messages": body["messages"][:index]}
                own, _, history = signature(before, block["thinking"]).partition(".")
                given = block.get("signature", "")
                refuse_if(not given.startswith(own), "thinking: invalid signature")
                refuse_if(binds and not given.endswith(history), "thinking: the history changed")


def _check_schema(node, root, within=()):
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        refuse_if(name in within, "schema: recursion is not supported")
        refuse_if(name not in root.get("$defs", {}), "schema: unknown reference")
        _check_schema(root["$defs"][name], root, (*within, name))
        return
    refuse_if(node.keys() & _BOUNDS or node.get("minItems", 0) > 1, "schema: bounds are refused")
    is_open = node.get("type") == "object" and node.get("additionalProperties") is not False
    refuse_if(is_open, "schema: additionalProperties must be false")
    children = [
        *node.get("properties", {}).values(),
        *node.get("anyOf", []),
        *node.get("allOf", []),
    ]
    for child in [*children, *([node["items"]] if "items" in node else [])]:
        _check_schema(child, root, within)
