import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "agents.md"


def test_the_agents_in_the_manual_do_what_it_shows(brain, workspace):
    page = PAGE.read_text("utf-8")
    for name, text in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", page, re.M | re.S):
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text(text)
    session = page.partition("```console\n")[2].partition("```")[0]
    codes = []
    for turn in session.split("$ brain ")[1:]:
        command, _, shown = turn.partition("\n")
        ran = brain(*shlex.split(command))
        assert shown in ran.out
        codes.append(ran.code)
    assert codes == [0, 0, 0, 3, 0]
