"""bin/brain on a tiny stand-in project, with a real venv and real pip, offline."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pip
import pytest

BIN = Path(__file__).parents[1] / "bin"

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, pathlib, signal, zipfile

def build_editable(directory, config_settings=None, metadata_directory=None):
    if os.environ.get("BUILD") == "fail":
        raise SystemExit("the build broke")
    if os.environ.get("BUILD") == "die":
        os.killpg(0, signal.SIGKILL)
    name = "toy-1-py3-none-any.whl"
    with zipfile.ZipFile(pathlib.Path(directory, name), "w") as wheel:
        wheel.writestr("toy.pth", os.getcwd())
        for file, text in {
            "METADATA": "Metadata-Version: 2.1\\nName: toy\\nVersion: 1",
            "WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any",
            "entry_points.txt": "[console_scripts]\\nbrain = toy:main",
            "RECORD": "",
        }.items():
            wheel.writestr(f"toy-1.dist-info/{file}", text)
    return name
"""
TOY = """
import json, os, sys

def main():
    print(json.dumps({"args": sys.argv[1:], "cwd": os.getcwd(), "code": __file__}))
    return 7 if "fail" in sys.argv else 0
"""
# Copying pip into each new venv takes seconds, so this python3 lends the tests' own instead.
PYTHON3 = """#!/bin/sh
if [ "$2 $3" = "-m venv" ]; then
    {python} -m venv --without-pip "$4" && cd "$4"/lib/*/site-packages && echo {lent} > lent.pth
else
    exec {python} "$@"
fi
"""


class Machine:
    """A checkout in a path with spaces, and a PATH that holds next to nothing."""

    def __init__(self, home):
        self.home = home.resolve()
        self.checkout = self.home / "my brain's checkout"
        self.tools = self.home / "tools"
        lent = self.home / "lent"
        for folder in (self.checkout / "bin", self.tools, lent):
            folder.mkdir(parents=True)
        for name in ("brain", "environment.sh", "install.py"):
            shutil.copy(BIN / name, self.checkout / "bin")
        files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "toy.py": TOY}
        for name, text in {**files, "constraints.txt": ""}.items():
            (self.checkout / name).write_text(text)
        for name in ("cat", "dirname", "readlink"):
            (self.tools / name).symlink_to(shutil.which(name))
        (lent / "pip").symlink_to(Path(pip.__file__).parent)
        quoted = {"python": shlex.quote(sys.executable), "lent": shlex.quote(str(lent))}
        self.add_tool("python3", PYTHON3.format(**quoted))

    def add_tool(self, name, script):
        (self.tools / name).write_text(script)
        (self.tools / name).chmod(0o755)

    def start(self, *args, command=None, **env):
        env |= {"PATH": str(self.tools), "HOME": str(self.home)}
        env |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull}
        return subprocess.Popen(
            [command or self.checkout / "bin" / "brain", *args],
            cwd=self.home,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, *args, **options):
        return finish(self.start(*args, **options))


def finish(process):
    output = process.communicate(timeout=120)
    return process.returncode, *output


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_two_first_runs_install_once_and_later_runs_go_straight_through(machine):
    results = [finish(process) for process in [machine.start("a b", ""), machine.start("a b", "")]]
    expected = {"args": ["a b", ""], "cwd": str(machine.home), "code": f"{machine.checkout}/toy.py"}
    assert [(status, json.loads(out)) for status, out, _ in results] == [(0, expected)] * 2
    assert sum("installing" in err or "updating" in err for *_, err in results) == 1

    (machine.tools / "python3").unlink()
    (machine.home / "absolute").symlink_to(machine.checkout / "bin" / "brain")
    (machine.tools / "brain").symlink_to("../absolute")
    status, out, err = machine.run("fail", command=machine.tools / "brain")
    assert (status, json.loads(out)["args"], err) == (7, ["fail"], "")


def test_changed_pins_or_metadata_update_in_place_even_after_a_failed_update(machine):
    machine.run()
    added = machine.checkout / ".venv" / "added-by-hand"
    added.touch()

    (machine.checkout / "constraints.txt").write_text("six==1.16.0\n")
    status, out, err = machine.run(BUILD="fail")
    assert (status, out) == (1, "")
    assert "the build broke" in err
    assert "run the same command again" in err
    status, _, err = machine.run()
    assert (status, "updating" in err) == (0, True)

    (machine.checkout / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    status, _, err = machine.run()
    assert (status, "updating" in err) == (0, True)
    assert added.exists()


def test_a_killed_install_and_a_moved_checkout_are_installed_afresh(machine):
    assert machine.run(BUILD="die")[0] == -signal.SIGKILL
    debris = machine.checkout / ".venv" / "half-a-package"
    debris.touch()
    assert machine.run()[0] == 0
    assert not debris.exists()

    machine.checkout = machine.checkout.rename(machine.home / "moved")
    _, out, err = machine.run()
    assert "installing" in err
    assert json.loads(out)["code"] == f"{machine.checkout}/toy.py"


def test_a_venv_made_by_something_else_is_never_emptied(machine):
    theirs = machine.checkout / ".venv" / "pyvenv.cfg"
    theirs.parent.mkdir()
    theirs.touch()
    status, _, err = machine.run()
    assert (status, theirs.exists()) == (1, True)
    assert "Move it away" in err


@pytest.mark.parametrize(
    ("python3", "message"),
    [
        ("exit 1", "no Python 3.11 or newer"),
        ('case "$*" in *ensurepip*) exit 1 ;; esac', "python3-venv"),
    ],
)
def test_an_unsuitable_python_is_named_with_its_mend(machine, python3, message):
    machine.add_tool("python3", f"#!/bin/sh\n{python3}\n")
    status, out, err = machine.run()
    assert (status, out) == (1, "")
    assert message in err
    assert not (machine.checkout / ".venv").exists()
