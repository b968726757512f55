import os
import pty
import subprocess
import sys
from contextlib import suppress


def on_a_terminal(*args, typed, **env):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "VISUAL": "", **env}
    command = [sys.executable, "-m", "organism", *args]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        os.write(ours, typed + b"\x04")  # An unexpected prompt meets the end of input.
        screen = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    return process.returncode, screen.decode(errors="replace")


def test_the_prompt_shows_the_file_safely_and_honours_an_edit(brain, shop):
    shop.asker()
    editor = """sh -c 'echo Second words. > "$0"'"""
    code, screen = on_a_terminal("asker", typed=b"edit\nyes\n", EDITOR=editor)
    assert code == 0
    assert screen.index("First words.") < screen.index("Go on?") < screen.index("Second words.")
    assert "'origin': 'terminal', 'draft': 'Second words." in screen
    assert "\x1b[1m" in screen
    assert "\x1b]" not in screen
    assert "\x07" not in screen


def test_an_editor_that_will_not_start_is_not_scrolled_away_by_the_file(shop):
    shop.asker()
    _, screen = on_a_terminal("asker", typed=b"edit\nlater\n", EDITOR="no-such-editor")
    assert "First words." not in screen.split("Cannot start no-such-editor")[1]


def test_no_color_and_enter_alone_never_approves_an_overwrite(shop):
    shop.asker(checkpoint="overwrite")
    code, screen = on_a_terminal("asker", typed=b"\nlater\n", NO_COLOR="1")
    assert code == 3
    assert screen.count("[yes, no, later]") == 2
    assert "\x1b" not in screen


def test_park_never_prompts(shop):
    shop.asker(checkpoint="overwrite")
    assert on_a_terminal("asker", "--auto", typed=b"yes\n")[0] == 3


def test_a_terminal_that_is_not_utf_8_reads_and_writes(shop):
    body = "return Ask(Checkpoint(name='draft', question='Keep \\u6f6e?'), then, request)"
    shop.conductor("asker", body, then="return Out(message='\\u6f6e kept')")
    code, screen = on_a_terminal("asker", typed=b"s\xed\nyes\n", PYTHONIOENCODING="ascii")
    assert code == 0
    assert "? kept" in screen


def test_a_journey_that_cannot_start_says_why_and_does_not_prompt(workspace):
    workspace.mkdir()
    (workspace / "brain.toml").write_text("[write]\nmax_iterations = 0\n")
    code, screen = on_a_terminal("journey", "--no-model", typed=b"")
    assert (code, "max_iterations" in screen, "> " in screen) == (2, True, False)
