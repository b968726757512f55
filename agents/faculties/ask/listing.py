"""Answer "what did I do last week?", "my open todos", "notes tagged x" and "what links to y"."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from organism import FacultyContext, InputError, Passage
from organism.text.analysis import query_language, terms
from organism.text.note import Node

from .formatting import AnswerPart, body, origin
from .lines import AnswerLine, content, lines_of
from .question import read
from .scope import Scope

_MOST_PASSAGES = 400
_MOST_LINES = 60
_LINES_OF_A_NOTE = 12
_LINES_OF_A_GLIMPSE = 2

Found = list[tuple[Passage, list[Node]]]


def passing(ctx: FacultyContext, scope: Scope, topic: str | None) -> tuple[Found, str | None]:
    """The blocks that the question asks for, newest note first, and the search's notice."""
    target = scope.links_to and _target(ctx, scope.links_to, topic)
    try:
        search = ctx.memory.search(
            "",
            k=_MOST_PASSAGES,
            topic=topic,
            tags=scope.tags,
            since=scope.since,
            until=scope.until,
            links_to=target,
            tasks=scope.tasks,
        )
    except InputError as error:
        if not target:
            raise
        return [], error.cause
    passages = [passage for passage in search.passages if not passage.stale]
    if scope.timed:
        # When a file was saved says little, so it counts only where no note states such a date.
        passages = [passage for passage in passages if passage.dated] or passages
    on_subject = _subject_test(scope.rest)
    found = []
    for passage in passages:
        nodes = content(passage, links=True)
        nodes = [node for node in nodes if _is_to_do(node) or not scope.tasks]
        for tag in scope.tags:
            nodes = _tagged(nodes, tag, content(passage, links=True))
        if target:
            nodes = [node for node in nodes if _links(ctx, node, target)]
        if on_subject:
            nodes = [node for node in nodes if on_subject(passage, node)]
        if nodes or not (on_subject or scope.tasks):
            found.append((passage, nodes))
    return found, search.notice


def listed(found: Found, scope: Scope) -> list[AnswerPart]:
    """Each note by its name and date, with as many of its lines as the kind of list calls for."""
    notes = [list(same) for _, same in groupby(found, lambda each: each[0].source)]
    most = _LINES_OF_A_NOTE if scope.timed else _LINES_OF_A_GLIMPSE
    most = _MOST_LINES if scope.tasks else min(most, max(_MOST_LINES // len(notes), 1))
    said: list[AnswerPart] = []
    left = _MOST_LINES
    for at, note in enumerate(notes):
        if left <= 0:
            return [*said, AnswerPart(f"(More notes: {len(notes) - at}.)", None)]
        blocks = [(passage, node) for passage, nodes in note for node in nodes]
        shown = blocks[: min(most, left)]
        while len(shown) > 1 and shown[-1][1].children and len(shown) < len(blocks):
            shown.pop()
        left -= len(shown) or 1
        first = note[0][0]
        said.append(
            AnswerPart(f"{origin(first)}:", None) if shown else AnswerPart(origin(first), first)
        )
        for passage, same in groupby(shown, lambda each: each[0]):
            if len(note) > 1 and passage.heading not in ("", passage.title):
                said.append(AnswerPart(f"{passage.heading}:", None))
            said += body(passage, _lines([node for _, node in same]))
        if len(blocks) > len(shown):
            said.append(AnswerPart(f"(More lines in the note: {len(blocks) - len(shown)}.)", None))
    return said


def _is_to_do(node: Node) -> bool:
    """An open task, or a further line of one, such as its deadline."""
    owner = node.parent if node.kind == "statement" and node.depth and node.parent else node
    return owner.task == "open"


def _lines(nodes: Sequence[Node]) -> list[AnswerLine]:
    under_parents = dict.fromkeys(each for node in nodes for each in (*node.parents, node))
    return [line for node in under_parents for line in lines_of(node)[:3]]


def _target(ctx: FacultyContext, name: str, topic: str | None) -> str:
    """The note that "the incident" means: the one so named, else the best whose title says so."""
    with suppress(InputError):
        return ctx.memory.note(name).source
    code = query_language(name, ["en"])
    wanted = set(terms(name, code)) - {"note", "page"}
    for passage in ctx.memory.search(name, k=20, topic=topic).passages:
        if wanted and wanted <= set(terms(passage.title, code)):
            return passage.source
    return name


def _links(ctx: FacultyContext, node: Node, target: str) -> bool:
    for link in node.links:
        with suppress(InputError):
            if link.casefold() == target.casefold() or ctx.memory.note(link).source == target:
                return True
    return False


def _tagged(nodes: list[Node], tag: str, every: list[Node]) -> list[Node]:
    """The blocks that carry the tag. Where none of the passage's does, it is the whole note's."""

    def has(node: Node) -> bool:
        tags = (each for up in (node, *node.parents) for each in up.tags)
        return any(f"{each}/".casefold().startswith(f"{tag}/".casefold()) for each in tags)

    return [node for node in nodes if has(node)] if any(map(has, every)) else nodes


def _subject_test(subject: str) -> Callable[[Passage, Node], bool] | None:
    asked = read(subject, query_language(subject, ["en"]))
    if not asked.words:
        return None

    def on_subject(passage: Passage, node: Node) -> bool:
        # A tag on one line of a daily note says nothing of its other lines.
        of_lines = {tag for each in content(passage, links=True) for tag in each.tags}
        texts = [passage.title, *passage.headings, *passage.parents, *{*passage.tags} - of_lines]
        texts += [text for up in (node, *node.parents) for text in (up.text, *up.tags)]
        held = set(asked.terms(" ".join(texts)))
        return all(word.held(held) for word in asked.words)

    return on_subject
