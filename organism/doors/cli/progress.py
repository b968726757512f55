"""Show a run's events on stderr as they are logged."""

import re
import shutil
import sys
import time

from organism.doors.cli import output
from organism.organs.mind.events import Event
from organism.text.counts import counted
from organism.workspace import Workspace

_SECONDS_BETWEEN_COUNTS = 5


class Progress:
    """On a terminal, text streams and a count redraws its line. A log gets whole lines only."""

    def __init__(self, workspace: Workspace, *, stream: bool = True) -> None:
        self._stream = stream
        self.run: str | None = None
        self.past_first_stage = False
        self._unannounced = None if workspace.exists else workspace
        self._live = output.is_live(sys.stderr)
        self._line_open = False
        self._last_shape = ""
        self._last_time = 0.0
        self._sentences: set[str] = set()

    def __call__(self, event: Event) -> None:
        self.run = self.run or event.run
        if self._unannounced:
            output.notice(f"Made a workspace at {self._unannounced.root}")
            self._unannounced = None
        if event.type == "status" and not event.data["message"]:
            self.past_first_stage |= event.stage != "run"
        elif event.type == "chunk" and self._live and self._stream:
            if self._last_shape:
                self.end_line()
            output.notice(event.data["text"], "dim", end="")
            self._line_open = not event.data["text"].endswith("\n")
        elif event.type in ("status", "tool_call"):
            self._show(describe(event))

    def unsaid(self, result: str) -> str:
        """The result without the sentences that stand above it, on one screen or in one log."""
        if not (self._sentences and output.is_one_stream()):
            return result
        said = [f"{each} " for each in self._sentences]
        return "\n".join(
            line
            for line in result.split("\n")
            if not (line.endswith(".") and any(each.startswith(f"{line} ") for each in said))
        )

    def end_line(self) -> None:
        if self._line_open:
            output.notice("")
        self._line_open, self._last_shape = False, ""

    def _show(self, message: str) -> None:
        shape = re.sub(r"[\d,.]+|\[[#-]+\]", "0", message)
        counting = shape == self._last_shape and len(message) < shutil.get_terminal_size().columns
        # Notices of fig1.png and fig2.png are no count, and neither may hide the other.
        if is_sentence := message.endswith("."):
            counting = False
        if counting and self._live:
            sys.stderr.write("\r\x1b[K")
        elif counting and time.monotonic() - self._last_time < _SECONDS_BETWEEN_COUNTS:
            return
        else:
            self.end_line()
        output.notice(message, "dim", end="" if self._live else "\n")
        if is_sentence:
            self._sentences.add(message)
        self._line_open, self._last_shape, self._last_time = self._live, shape, time.monotonic()


def describe(event: Event) -> str:
    """An event in one line."""
    data = event.data
    match event.type:
        case "tool_call":
            args = data["args"].values() if isinstance(data["args"], dict) else [data["args"]]
            return f"{data['name']}: {_brief(', '.join(map(str, args)))}".removesuffix(": ")
        case "tool_result":
            return f"{data['name']}: {_brief(data['result'])}"
        case "consult":
            return f"{data['faculty']}: {'' if data['favourable'] else 'un'}favourable"
        case "review":
            return f"iteration {data['iteration']}: {counted(len(data['issues']), 'issue')}"
        case "checkpoint":
            answer = f"{data['answer']} (by {data['by']})" if data["by"] else "waiting"
            return f"{data['name']}: {answer}"
        case "artifact":
            return f"{data['name']}, {data['size']:,} bytes"
        case _:
            return str(data.get("message") or data.get("status") or "")


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 90 else f"{line[:87]}..."
