"""bin/brain on a tiny stand-in project, with a real venv, pip and uv, offline."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from uv import find_uv_bin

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
            "METADATA": "Metadata-Version: 2.1\\nName: toy\\nVersion: 1" + "".join(
                f"\\nRequires-Dist: {each}" for each in os.environ.get("NEEDS", "").split()
            ),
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


class Machine:
    """A checkout in a path with spaces, and a PATH that holds next to nothing."""

    def __init__(self, home):
        self.home = home.resolve()
        self.checkout = self.home / "my brain's checkout"
        self.tools = self.home / "tools"
        self.wheels = self.home / "wheels"
        for folder in (self.checkout / "bin", self.tools, self.wheels):
            folder.mkdir(parents=True)
        for name in ("brain", "environment.sh", "install.py"):
            shutil.copy(BIN / name, self.checkout / "bin")
        files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "toy.py": TOY}
        for name, text in {**files, "constraints.txt": ""}.items():
            (self.checkout / name).write_text(text)
        for name in ("cat", "dirname", "readlink"):
            (self.tools / name).symlink_to(shutil.which(name))
        (self.tools / "uv").symlink_to(find_uv_bin())
        self.add_tool("python3", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        self.add_wheel("pip")
        self.pip_says(f"no-index = true\nfind-links = {self.wheels} /not/there")

    def pip_says(self, settings):
        (self.home / "pip.conf").write_text(f"[global]\n{settings}\n")

    def add_wheel(self, name, tag="py3-none-any", script=None):
        files = {
            f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1",
            f"{name}-1.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}",
            f"{name}-1.dist-info/RECORD": "",
        }
        (self.wheels / name).mkdir()
        with zipfile.ZipFile(self.wheels / f"{name}-1-{tag}.whl", "w") as wheel:
            for file, text in files.items():
                wheel.writestr(file, text)
            if script:
                entry = zipfile.ZipInfo(f"{name}-1.data/scripts/{name}")
                entry.external_attr = 0o100755 << 16
                wheel.writestr(entry, script)
        shutil.copy(wheel.filename, self.wheels / name)  # As an index lays it out.

    def add_tool(self, name, script):
        (self.tools / name).write_text(script)
        (self.tools / name).chmod(0o755)

    def start(self, *args, command=None, **env):
        env |= {"PATH": str(self.tools), "HOME": str(self.home)}
        env |= {"PIP_CONFIG_FILE": str(self.home / "pip.conf"), "XDG_CONFIG_DIRS": str(self.home)}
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

    (machine.checkout / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    status, out, err = machine.run(BUILD="fail")
    assert (status, out) == (1, "")
    assert "the build broke" in err
    assert "run the same command again" in err
    status, _, err = machine.run()
    assert (status, "updating" in err) == (0, True)

    (machine.checkout / "constraints.txt").write_text("six==1.16.0\n")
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


def test_uv_and_the_packages_come_from_the_index_that_pip_is_set_to(machine):
    (machine.tools / "uv").unlink()
    machine.add_wheel("uv", script=f'#!/bin/sh\nexec {shlex.quote(find_uv_bin())} "$@"\n')
    handler = partial(SimpleHTTPRequestHandler, directory=machine.wheels)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as index:
        threading.Thread(target=index.serve_forever, args=(0.01,), daemon=True).start()
        machine.pip_says(f"index-url = http://127.0.0.1:{index.server_port}/")
        status, _, err = machine.run()
        index.shutdown()
    assert status == 0, err
    assert "getting the installer" in err
    assert "Installed 2 packages" in err


def test_without_a_wheel_for_the_local_models_the_rest_is_installed(machine):
    machine.add_wheel("onnxruntime", tag="py3-none-win32")
    status, out, err = machine.run(NEEDS="onnxruntime numpy")
    assert (status, out) == (1, "")
    assert "numpy" in err
    assert "network" not in err

    machine.add_wheel("numpy")
    status, _, err = machine.run(NEEDS="onnxruntime numpy")
    assert status == 0
    assert "without the local models" in err


def test_a_python_that_the_pins_do_not_fit_is_passed_over_or_named(machine):
    future = "import sys; sys.version_info = (3, 15, 0); exec(sys.argv[1])"
    script = f"""[ "$1" = --version ] && echo Python 3.15.0 && exit
exec {shlex.quote(sys.executable)} -c '{future}' "$2"
"""
    good = (machine.tools / "python3").read_text()
    machine.add_tool("python3", f"#!/bin/sh\n{script}")
    status, out, err = machine.run()
    assert (status, out) == (1, "")
    assert "no Python 3.11 to 3.14 on PATH, only Python 3.15.0" in err
    assert not (machine.checkout / ".venv").exists()

    machine.add_tool("python3.12", good)
    assert machine.run()[0] == 0
