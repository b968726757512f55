"""The Python names that a program can reach, each known by the way that a program reaches it.

`organism.text.slug:slugify` is an import, and `ctx.gate().clearance` starts from a running agent's
context. So a class may move or be renamed, and a name may live on as an alias, without a break.
"""

import ast
import dis
import inspect
import pkgutil
import re
import sys
import typing
import warnings
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

import organism
import organism.text

NEEDS = "!"
"""Marks what a caller must give. Unlike any other fact, it may go, and may not be added."""
UNKNOWN = object()
CALL = "()"
SEEN_THROUGH_CTX = re.compile(r"organism:(\w+Context|Hands|(Memory|Mind)(View)?|Senses)")
"""These only describe what `ctx` holds, so it is the objects there that must keep their members."""


@dataclass
class Reached:
    value: object = UNKNOWN
    kinds: tuple = ()
    """The project's classes that its annotation names, also within a list or a union."""
    unbound: bool = False


def observe(ctx, faculty_ctx, recorded):
    """The facts about every name in `recorded` that still resolves, and about every new one."""
    roots = {
        "ctx": Reached(ctx, (organism.ConductorContext,)),
        "faculty_ctx": Reached(faculty_ctx, (organism.FacultyContext,)),
    }
    known = {key[7:]: facts for key, facts in recorded.items() if key.startswith("python ")}
    modules = [
        each.name for each in pkgutil.walk_packages(organism.text.__path__, "organism.text.")
    ]
    starts = [*roots, "organism:", *(f"{name}:" for name in modules if "._" not in name)]
    # Shortest first, or a method that returns its own class is followed a step further each time.
    unvisited = sorted(known, key=len, reverse=True)
    found, followed, waiting = {}, set(), deque(starts)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        while waiting or unvisited:
            path = waiting.popleft() if waiting else unvisited.pop()
            if path in found or not (here := resolve(path, roots)):
                continue
            if SEEN_THROUGH_CTX.fullmatch(path):
                continue
            names = {*_declared(here), *(n for n in known.get(path, []) if n.isidentifier())}
            found[path] = []
            if _is_function(here):
                found[path] = [*parameters(here.value, here.unbound)]
                waiting += [path + CALL] if _step(here, CALL).kinds else []
                continue
            members = {name: _step(here, name) for name in sorted(names)}
            found[path] = [name for name, member in members.items() if member]
            imported = inspect.isclass(here.value) and ":" in path
            if imported and hasattr(here.value, "model_fields"):
                fields = here.value.model_fields.items()
                found[path] += [NEEDS + name for name, field in fields if field.is_required()]
            elif imported and not getattr(here.value, "_is_protocol", False):
                with suppress(ValueError):
                    found[f"{path}.__init__"] = [*parameters(here.value)]
            # A class is followed once, but an organ's object may differ from its protocol.
            if here.value is UNKNOWN and followed.issuperset(here.kinds):
                continue
            followed.update(here.kinds)
            for name, member in members.items():
                if member and (member.kinds or _is_function(member)):
                    waiting.append(path + ("" if path.endswith(":") else ".") + name)
    return {f"python {path}": facts for path, facts in found.items()}


def resolve(path, roots):
    if path.endswith(".__init__"):
        return None
    module, colon, rest = path.rpartition(":")
    steps = [step for step in rest.replace(CALL, f".{CALL}").split(".") if step]
    try:
        here = Reached(import_module(module)) if colon else roots[steps.pop(0)]
    except ImportError:
        return None
    for step in steps:
        here = here and _step(here, step)
    return here


def parameters(function, unbound=False):
    listed = [*inspect.signature(function).parameters.values()][unbound:]
    for place, each in enumerate(listed):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield "*" if each.kind is each.VAR_POSITIONAL else "**"
            continue
        if each.kind is not each.POSITIONAL_ONLY:
            yield each.name
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{each.name}@{place}"
        if each.default is each.empty:
            yield NEEDS + each.name


def _step(here, name):
    if name == CALL:
        function = inspect.unwrap(getattr(here.value, "func", here.value))
        return Reached(kinds=_annotated(function, "return"))
    member = next(filter(None, (_on_class(kind, name) for kind in here.kinds)), None)
    if here.value is UNKNOWN or inspect.isclass(here.value):
        return member
    try:
        value = getattr(here.value, name)
    except AttributeError:
        return None
    except organism.RuleError:  # It exists, and is refused to this agent.
        return Reached()
    if inspect.isclass(value):
        return Reached(value, _ours(value))
    if member and member.kinds and not _ours(type(value)) and not callable(value):
        return Reached(kinds=member.kinds)
    return Reached(value, (member and member.kinds) or _ours(type(value)))


def _on_class(kind, name):
    for base in filter(_ours, kind.__mro__):
        member = vars(base).get(name)
        if isinstance(member, property | cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            return Reached(kinds=_annotated(getter, "return"))
        if name in inspect.get_annotations(base):
            return Reached(kinds=_annotated(base, name))
        if name in vars(base):
            return Reached(getattr(kind, name), unbound=inspect.isfunction(member))
        if name in _set_by_init(base):
            return Reached()
    with suppress(AttributeError, TypeError):
        blank = kind.model_construct() if hasattr(kind, "model_construct") else kind.__new__(kind)
        return Reached(getattr(blank, name))
    return None


def _declared(here):
    if inspect.ismodule(here.value):
        names = [*getattr(here.value, "__all__", [])]
        for node in _source(here.value.__name__).body if here.value is not organism else []:
            targets = getattr(node, "targets", [getattr(node, "target", node)])
            for target in targets:
                names += [getattr(each, "id", "") for each in getattr(target, "elts", [target])]
            names.append(getattr(node, "name", ""))
    else:
        bases = [base for kind in here.kinds for base in kind.__mro__ if _ours(base)]
        names = [
            name
            for base in bases
            for name in (*vars(base), *inspect.get_annotations(base), *_set_by_init(base))
            if not (name.startswith("model_") and hasattr(base, "model_fields"))
        ]
    return [name for name in names if name and not name.startswith("_")]


def _set_by_init(kind):
    init = vars(kind).get("__init__")
    code = dis.get_instructions(init) if inspect.isfunction(init) else []
    return [each.argval for each in code if each.opname == "STORE_ATTR"]


def _is_function(here):
    return callable(here.value) and not (
        inspect.isclass(here.value)
        or here.kinds
        or type(here.value).__module__ == "typing"
        or typing.get_origin(here.value)
    )


def _annotated(owner, name):
    hint = getattr(owner, "__annotations__", {}).get(name)
    holder = type("Holder", (), {"__annotations__": {name: hint}})
    return _ours(typing.get_type_hints(holder, _namespace(owner.__module__))[name]) if hint else ()


def _ours(hint):
    if inspect.isclass(hint) and not typing.get_origin(hint):
        return (hint,) if hint.__module__.startswith("organism.") else ()
    inner = [typing.get_origin(hint), *typing.get_args(hint)]
    return tuple(
        dict.fromkeys(kind for each in inner if each and each is not hint for kind in _ours(each))
    )


@cache
def _namespace(module):
    """A module's names, with those that it imports only for the type checker."""
    names = dict(vars(sys.modules[module]))
    for node in _source(module).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(compile(ast.Module(node.body, []), module, "exec"), names)
    return names


@cache
def _source(module):
    with suppress(OSError, TypeError):
        return ast.parse(inspect.getsource(sys.modules[module]))
    return ast.parse("")
