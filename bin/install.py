"""Install this checkout into .venv. Started by bin/environment.sh as `install.py PYTHON run|dev`.

.venv/launcher/ holds the state:

    lock      held for the length of an install
    owned     present if this script made .venv, and so may empty it
    whole     the checkout's path; absent while pip is at work, so an interruption shows
    run, dev  what each kind of install was made from
"""

import fcntl
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STATE = VENV / "launcher"


class InstallError(Exception):
    """What went wrong, and its mend."""


def say(message: str) -> None:
    print(f"brain: {message}", file=sys.stderr, flush=True)


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def succeeds(command: list[str | Path], lock: int, cwd: Path | None = None) -> bool:
    # The child shares the lock, so a pip that outlives this process still keeps others out.
    status = subprocess.run(command, cwd=cwd, pass_fds=[lock], check=False).returncode
    if status < 0:
        raise KeyboardInterrupt
    return status == 0


def usable() -> bool:
    probe = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    try:
        return subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True).returncode == 0
    except OSError:
        return False


def contents() -> list[Path]:
    return [entry for entry in VENV.iterdir() if entry != STATE]


def rebuild(python: str, lock: int) -> None:
    (STATE / "owned").touch()
    for entry in contents():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    if not succeeds([python, "-I", "-m", "venv", VENV], lock):
        raise InstallError(f"{python} could not make {VENV}. Mend the error above and try again.")


def pip_install(kind: str, lock: int) -> bool:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pip: list[str | Path] = [PYTHON, "-I", "-m", "pip", "install", "--quiet", "--no-input"]
    pip += ["--disable-pip-version-check", "--no-user", "-c", "constraints.txt"]
    # An isolated build would ignore the pins, and need the network for every reinstall.
    backend = project["build-system"]["requires"]
    if backend and not succeeds([*pip, *backend], lock, ROOT):
        return False
    # The checks compile what they import, which is a fraction of what is installed.
    target = ["--no-compile", "--editable", ".[dev]"] if kind == "dev" else ["--editable", "."]
    return succeeds([*pip, "--no-build-isolation", *target], lock, ROOT)


def install(python: str, kind: str, lock: int) -> None:
    place = os.fsencode(ROOT) + b"\n"
    stamp = place + b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    works = usable()
    if works and holds(STATE / kind, stamp) and (VENV / "bin" / "brain").is_file():
        return  # Another process did the work while this one waited.

    ours = (STATE / "owned").exists() or not contents()
    if not ours and not works:
        raise InstallError(
            f"{VENV} was made by something else, and lacks pip or Python 3.11+.\n"
            "Move it away or delete it, then try again."
        )
    keep = works and (not ours or holds(STATE / "whole", place))
    for name in ("run", "dev", "whole"):
        (STATE / name).unlink(missing_ok=True)

    what = "the development tools" if kind == "dev" else "dependencies"
    if keep:
        say(f"updating {what} in {VENV}")
    else:
        say(f"installing {what} into {VENV} (once; this can take a minute or two)")
        rebuild(python, lock)
    installed = pip_install(kind, lock)
    # A failed update, when offline for one, is no reason to throw away what was there.
    if installed or keep:
        (STATE / "whole").write_bytes(place)
    if not installed:
        raise InstallError(
            "pip could not finish the install; its reason is above.\n"
            "Check that it can reach a package index, then run the same command again."
        )
    for name in {"run", kind}:
        (STATE / name).write_bytes(stamp)


def main(python: str, kind: str) -> int:
    try:
        STATE.mkdir(parents=True, exist_ok=True)
        with (STATE / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("waiting for another install to finish")
                fcntl.flock(lock, fcntl.LOCK_EX)
            install(python, kind, lock.fileno())
    except InstallError as error:
        say(str(error))
    except tomllib.TOMLDecodeError as error:
        say(f"{ROOT / 'pyproject.toml'} is not valid TOML: {error}")
    except OSError as error:
        say(f"cannot install into {VENV}: {error}\nThe checkout must be complete and writable.")
    except KeyboardInterrupt:
        say("the install was interrupted. Run the same command to start it again.")
        return 130
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
