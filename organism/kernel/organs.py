"""Open each organ when it is first needed, and give the others the views that they read."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from functools import cache, cached_property, partial, wraps
from typing import TYPE_CHECKING, Any

from organism import _released
from organism.kernel import guard, interrupt, loader
from organism.kernel.embedding.choose import embedder
from organism.kernel.registry import Registry
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.entailment import Entailment
    from organism.kernel.erasing import Tracing
    from organism.organs.hands.organ import HandsOrgan
    from organism.organs.heart.organ import HeartOrgan
    from organism.organs.memory.organ import MemoryOrgan
    from organism.organs.memory.protocol import Embedder, Quotes
    from organism.organs.mind.organ import MindOrgan
    from organism.organs.senses.organ import SensesOrgan


class Organs:
    """The organs of one workspace: all read-only, for faculties, or all writable."""

    def __init__(self, workspace: Workspace, registry: Registry, *, readonly: bool) -> None:
        self._registry = registry
        self._workspace = workspace
        self._readonly = readonly
        self._open = ExitStack()
        self.before_reading: Callable[[], None] = lambda: None
        """Is called whenever Memory is about to search or list the notes."""
        self.lock = threading.RLock()
        """An organ serves one thread at a time, and consults may go side by side."""

    def close(self) -> None:
        with self.lock:
            self._open.close()

    @cached_property
    def embedder(self) -> "Embedder | None":
        return embedder(self._workspace)

    @cached_property
    def entailment(self) -> "Entailment | None":
        from organism.kernel.entailment.local import chosen

        return chosen(self._workspace)

    @cached_property
    def mind(self) -> "MindOrgan":
        from organism.organs.mind.organ import MindOrgan

        organ = MindOrgan(self._workspace, readonly=self._readonly, named=self._namer("stores"))
        return self._open.enter_context(closing(organ))

    @cached_property
    def memory(self) -> "MemoryOrgan":
        from organism.organs.memory.organ import MemoryOrgan

        organ = MemoryOrgan(
            self._workspace,
            readonly=self._readonly,
            embedder=self.embedder,
            erase=self._erase,
            before_reading=lambda: self.before_reading(),
        )
        return self._open.enter_context(closing(organ))

    def _erase(self, removed: "Quotes", trace: "Tracing") -> None:
        from organism.kernel.erasing import erase

        erase(self._workspace, self.mind, self._registry, removed, trace)

    @cached_property
    def heart(self) -> "HeartOrgan":
        from organism.organs.heart.organ import HeartOrgan, Registered

        checks = [
            Registered(each.name, each.options["applies_to"], partial(loader.load, each))
            for each in self._registry.hooks("checks").values()
        ]
        # Lazily: a store that will not open is a finding for Heart, not an error.
        return HeartOrgan(
            self._workspace,
            mind=lambda: self.mind,
            memory=lambda: self.memory,
            entailment=lambda: self.entailment,
            problems=lambda order: self.hands.problems(order),
            checks=checks,
            unread=self._registry.unread,
        )

    @cached_property
    def hands(self) -> "HandsOrgan":
        from organism.organs.hands.organ import HandsOrgan

        return HandsOrgan(
            self._workspace,
            targets=self._functions("targets"),
            effects=self._functions("effects"),
            named=self._namer("actions"),
        )

    @cached_property
    def senses(self) -> "SensesOrgan":
        from organism.organs.senses.organ import SensesOrgan
        from organism.organs.senses.servers import Servers

        servers = self._open.enter_context(closing(Servers(self._workspace, interrupt.check)))
        return SensesOrgan(
            self._workspace.settings.research, servers, readers=self._functions("readers")
        )

    def _functions(self, kind: str) -> dict[str, Callable[..., Any]]:
        """By name. Each is imported when it is first called."""
        return {name: partial(loader.call, e) for name, e in self._registry.hooks(kind).items()}

    def _namer(self, kind: str) -> Callable[[type], str]:
        return partial(loader.registered, self._registry, kind)


class View:
    """An organ as a faculty holds it: only the methods of its read-only protocol."""

    def __init__(
        self, faculty: str, organ: object, protocol: type, lock: AbstractContextManager[Any]
    ) -> None:
        self.__lock = lock
        self.__faculty = faculty
        self.__organ = organ
        self.__allowed = _methods(protocol)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in self.__allowed:
            method: Callable[..., Any] = getattr(self.__organ, name)

            @wraps(method)
            def call(*arguments: Any, **options: Any) -> Any:
                with guard.suspended(), self.__lock:
                    return method(*arguments, **options)

            return call
        if name.startswith("_") or not hasattr(self.__organ, name):
            raise AttributeError(name)
        raise guard.refusal(self.__faculty, f"use `{name}`, which is not in its view")


@cache
def _methods(protocol: type) -> frozenset[str]:
    names = [*dir(protocol), *_released.METHODS.get(protocol.__name__, ())]
    return frozenset(name for name in names if not name.startswith("_"))
