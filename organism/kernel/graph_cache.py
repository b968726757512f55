"""Remember that a graph passed whole, since importing networkx costs more than most runs do."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from organism.kernel import graph
from organism.kernel.registry import Registry
from organism.workspace import Workspace

_RULES = Path(graph.__file__).read_bytes()
_passed: set[bytes] = set()


def require(workspace: Workspace, registry: Registry, conductor: str) -> None:
    """Raise the first broken rule within the conductor's reach."""
    digest = _digest(registry)
    if digest in _passed or digest == _recorded(workspace):
        return
    # An entry that was left out has no part in the graph, and must not slow every run.
    if graph.violations(registry) == registry.problems:
        _passed.add(digest)
        return
    for violation in graph.violations(registry, start=conductor):
        raise violation


def record(workspace: Workspace, registry: Registry) -> None:
    """Tell later processes of a pass. A record that is lost or torn only costs them the check."""
    digest = _digest(registry)
    if digest in _passed and digest != _recorded(workspace):
        with suppress(OSError):
            workspace.graph_seal.write_bytes(digest)


def _digest(registry: Registry) -> bytes:
    """Changes with any entry's edges or organs, and with the rules themselves."""
    entries = [
        (agent.name, agent.tier, agent.role, agent.consults, agent.hands_off, agent.organs)
        for agent in registry.agents.values()
    ]
    return sha256(_RULES + repr([entries, *registry.off]).encode()).hexdigest().encode()


def _recorded(workspace: Workspace) -> bytes | None:
    try:
        return workspace.graph_seal.read_bytes()
    except OSError:
        return None
