"""An answer on the board: each of its marks leads to the lines that it cites."""

import re
from pathlib import Path

from organism import Panel, Template, ViewContext

_MARK = re.compile(r"(?<![\w\])])\[(\d{1,3})\]|(?<=[.!?\]])\[(\d{1,3})\]")


def outcome(ctx: ViewContext) -> Panel:
    passages = ctx.decision["passages"]
    addresses = [ctx.note(each["source"], each["lines"], passage=each["id"]) for each in passages]
    answer, pieces, end = str(ctx.decision["answer"]), [], 0
    for mark in _MARK.finditer(answer):
        if 1 <= (number := int(mark[1] or mark[2])) <= len(addresses):
            pieces.append((answer[end : mark.start()], number))
            end = mark.end()
    values = {"pieces": [*pieces, (answer[end:], 0)], "addresses": addresses, "it": ctx.decision}
    return Panel(parts=[Template(Path(__file__).with_name("answer.html"), values)])
