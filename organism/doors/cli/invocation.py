"""One use of the command: parse its arguments with typer, beside the flags that all share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import TYPE_CHECKING

import typer

from organism.doors.cli import output
from organism.doors.cli.main import FLAGS
from organism.kernel.arguments import parameter, parse
from organism.kernel.registry import Registry
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.kernel.brain import Brain


@dataclass
class Invocation:
    word: str
    workspace: Workspace
    registry: Registry
    bare: bool = False
    """Whether the person named no command."""
    json: bool = False
    no_model: bool = False
    strict: bool = False
    debug: bool = False

    def brain(self) -> "Brain":
        from organism.kernel.brain import Brain

        return Brain(
            self.workspace, registry=self.registry, model="none" if self.no_model else None
        )

    def show(self, data: object, text: str) -> None:
        if self.json:
            output.say_json(data)
        else:
            output.say(text)

    def parse(
        self,
        command: Callable[..., int],
        args: list[str],
        summary: str,
        parameters: Sequence[Parameter] | None = None,
    ) -> int:
        """Call `command(self, **values)`. By default its own signature gives the parameters."""
        if parameters is None:
            own = list(signature(command).parameters.values())[1:]
            parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in own]
        values = parse(self.word, [*parameters, *_shared()], args, summary)
        if values is None:
            return 0  # It printed the help.
        del values["workspace"]  # Read earlier, since it decides which commands there are.
        for name in ("json", "no_model", "strict", "debug"):
            setattr(self, name, values.pop(name))
        return command(self, **values)


def _shared() -> list[Parameter]:
    shared = []
    for flag, text in FLAGS.items():
        name = flag[2:].replace("-", "_")
        if name == "workspace":
            shared.append(parameter(name, str | None, typer.Option(flag, help=text, metavar="DIR")))
        else:
            shared.append(parameter(name, bool, typer.Option(flag, help=text), False))
    return shared
