"""What people install: the sdist, the wheel built from it, and the pins."""

import os
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]


def build(target, source, into):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", into / target]
    subprocess.run(command, cwd=source, check=True)
    (built,) = (into / target).iterdir()
    return built


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel. It is built from the sdist, so a file missing from either shows."""
    folder = tmp_path_factory.mktemp("packaging")
    with tarfile.open(build("sdist", ROOT, folder)) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)  # New in Python 3.11.4.
        sdist.extractall(folder / "source")
    (source,) = (folder / "source").iterdir()
    with zipfile.ZipFile(build("wheel", source, folder)) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_under(folder):
    return {
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


def pins():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def test_the_wheel_installs_one_import_name(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["organism"]


def test_the_wheel_holds_the_registry_and_every_file_of_every_agent(site):
    package = site / "organism"
    assert files_under(package / "bin") == {Path("registry.toml")}
    agents = tomllib.loads((package / "bin" / "registry.toml").read_text())["agents"]
    assert agents
    for agent in agents.values():
        shipped = files_under(package / agent["path"])
        assert shipped == files_under(ROOT / agent["path"])
        assert shipped >= {Path("AGENTS.md"), Path("agent.py"), Path("contract.py")}
    assert files_under(ROOT / "organism") <= files_under(package)


def test_the_wheel_validates_its_organism_outside_the_checkout(site, tmp_path):
    # -S skips the editable install's .pth file, so nothing can come from the checkout.
    libraries = [entry for entry in sys.path if entry.endswith("-packages")]
    result = subprocess.run(
        [sys.executable, "-S", "-m", "organism", "check"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join([str(site), *libraries])},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout


def test_the_wheel_installs_whole_skills(site, tmp_path):
    libraries = [entry for entry in sys.path if entry.endswith("-packages")]
    subprocess.run(
        [sys.executable, "-S", "-m", "organism", "install"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join([str(site), *libraries])},
        check=True,
    )
    skills = site / "organism" / "skills"
    assert files_under(skills) == files_under(ROOT / "skills")
    assert "brain write 'TOPIC'" in (tmp_path / ".claude/skills/write/SKILL.md").read_text()


def test_pins_are_exact_and_hold_no_addresses():
    assert [line for line in pins() if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/@]+)?", line)] == []
    assert "://" not in (ROOT / "constraints.txt").read_text()


def test_every_dependency_has_a_pin_that_fits():
    here = [r for r in map(Requirement, pins()) if not r.marker or r.marker.evaluate()]
    pinned = {r.name: next(iter(r.specifier)).version for r in here}
    metadata = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project = metadata["project"]
    declared = [
        *metadata["build-system"]["requires"],
        *project["dependencies"],
        *project["optional-dependencies"]["dev"],
    ]
    waiting = [Requirement(line) for line in declared]
    seen = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        assert name in pinned, f"{name} has no pin: run bin/pin"
        assert pinned[name] in wanted.specifier, f"{wanted} excludes its pin: run bin/pin"
        if name not in seen:
            seen.add(name)
            waiting += map(Requirement, requires(name) or [])
