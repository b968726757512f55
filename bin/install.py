"""Install this checkout into .venv. Started by bin/environment.sh as `install.py PYTHON run|dev`.

.venv/launcher/ holds the state:

    lock      held for the length of an install
    owned     present if this script made .venv, and so may empty it
    whole     the checkout's path; absent while uv is at work, so an interruption shows
    run, dev  what each kind of install was made from
    uv/       the installer, if PATH had none
"""

import ast
import fcntl
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STATE = VENV / "launcher"
OLDEST_UV = (0, 11)
LOCAL_MODELS = ("onnxruntime", "tokenizers")
PROGRESS = re.compile(r"\s*(Resolved|Downloading|Prepared|Installed) ")
NO_WHEEL = "No solution found"
MENDS = {
    "(?i)no space left|disk quota": "Free some disk space",
    "(?i)certificate": "Name your network's certificates with `pip config set global.cert FILE`",
    r"\b40[13] ": "Check the user name and password of the package index in pip's settings",
    "Failed to (fetch|download `)|Retrying|tunnel error": "Check the network and pip's index-url",
    NO_WHEEL: "Check that your index has that package, and that the README names your platform",
}
"""By what uv or pip said."""

Command = list[str | Path]


class InstallError(Exception):
    """What went wrong, and its mend."""


def say(message: str) -> None:
    print(f"brain: {message}", file=sys.stderr, flush=True)


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def run(command: Command, lock: int, env: Mapping[str, str] | None = None) -> str | None:
    """Show its progress, and return its error if it fails."""
    # The child shares the lock, so one that outlives this process still keeps others out.
    with subprocess.Popen(
        command, cwd=ROOT, env=env, pass_fds=[lock], stderr=subprocess.PIPE, errors="replace"
    ) as child:
        said = []
        for line in child.stderr or ():
            if PROGRESS.match(line):
                print(f"  {line.strip()}", file=sys.stderr, flush=True)
            else:
                said.append(line)
    if child.returncode < 0:
        raise KeyboardInterrupt
    return "".join(said).rstrip() if child.returncode else None


def output(command: Command) -> str | None:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def usable() -> bool:
    probe = "import sys; sys.exit(sys.version_info < (3, 11))"
    return output([PYTHON, "-I", "-c", probe]) is not None


def contents() -> list[Path]:
    return [entry for entry in VENV.iterdir() if entry != STATE]


def rebuild(python: str, lock: int) -> None:
    (STATE / "owned").touch()
    for entry in contents():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    if (error := run([python, "-I", "-m", "venv", "--without-pip", VENV], lock)) is not None:
        raise InstallError(f"{python} could not make {VENV}:\n{error}")


def find_pip() -> Command | None:
    """This Python's own, or the wheel that it keeps for making environments."""
    if find_spec("pip"):
        return [sys.executable, "-I", "-m", "pip"]
    bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    folder = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled)
    wheel = next(folder.glob("pip-*.whl"), None)
    return [sys.executable, "-I", wheel / "pip"] if wheel else None


def find_uv(pip: Command | None, lock: int) -> str:
    own = str(STATE / "uv" / "bin" / "uv")
    for uv in filter(None, (own, shutil.which("uv"))):
        version = re.match(r"uv (\d+)\.(\d+)", output([uv, "--version"]) or "")
        if version and (int(version[1]), int(version[2])) >= OLDEST_UV:
            return uv
    if not pip:
        raise InstallError(
            f"there is no uv on PATH, and {sys.executable} has no pip to get it with.\n"
            "Install either (on Debian or Ubuntu: sudo apt install python3-venv), then try again."
        )
    say("getting the installer, uv, from the package index")
    options = ["--quiet", "--no-input", "--disable-pip-version-check", "--no-user", "--upgrade"]
    options += ["--no-compile", "--only-binary=:all:", "-c", "constraints.txt"]
    env = {**os.environ, "PIP_REQUIRE_VIRTUALENV": "0"}
    if error := run([*pip, "install", *options, "--target", STATE / "uv", "uv"], lock, env):
        mend = mend_for(error, "Check that pip's index has uv, or put uv on PATH")
        raise InstallError(f"pip could not get uv:\n{error}\n{mend}")
    return own


def pip_settings(pip: Command | None) -> dict[str, str]:
    """Where the user's pip gets packages, and how. Later sections win, as they do for pip."""
    listed = (output([*pip, "config", "list"]) if pip else None) or ""
    found = {
        name: ast.literal_eval(value)
        for section in ("global", "install")
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.+)$", listed)
    }
    variables = {name[4:]: value for name, value in os.environ.items() if name.startswith("PIP_")}
    return found | {name.lower().replace("_", "-"): value for name, value in variables.items()}


def uv_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """uv reads none of pip's settings. They go as variables, since an address may hold a key."""

    def places(name: str) -> list[str]:
        """pip passes over a folder that is not there, and uv would stop."""
        return [
            place
            for place in map(os.path.expanduser, settings.get(name, "").split())
            if place.startswith("http") or Path(unquote(place.removeprefix("file://"))).exists()
        ]

    timeout = settings.get("timeout") or settings.get("default-timeout", "")
    own = {
        "UV_INDEX_URL": settings.get("index-url"),
        "UV_EXTRA_INDEX_URL": " ".join(places("extra-index-url")),
        "UV_FIND_LINKS": ",".join(places("find-links")),
        "UV_INSECURE_HOST": " ".join(settings.get("trusted-host", "").split()),
        "UV_HTTP_TIMEOUT": timeout.partition(".")[0],
        # As pip does: seek a pinned version in every index, and trust the system's certificates.
        "UV_INDEX_STRATEGY": "unsafe-first-match",
        "UV_SYSTEM_CERTS": "1",
    }
    shared = {
        "SSL_CERT_FILE": settings.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE"),
        "SSL_CLIENT_CERT": settings.get("client-cert"),
        "HTTP_PROXY": settings.get("proxy"),
        "HTTPS_PROXY": settings.get("proxy"),
    }
    return {name: value for name, value in {**own, **os.environ}.items() if value} | {
        name: os.path.expanduser(value)  # noqa: PTH111 - an address is no path
        for name, value in shared.items()
        if value
    }


def mend_for(error: str, otherwise: str) -> str:
    mend = next((mend for sign, mend in MENDS.items() if re.search(sign, error)), otherwise)
    return f"{mend}, then run the same command again."


def add_packages(kind: str, lock: int) -> None:
    pip = find_pip()
    uv, settings = find_uv(pip, lock), pip_settings(pip)
    env = uv_environment(settings)
    command: Command = [uv, "pip", "install", "--color", "never", "--python", PYTHON]
    command += ["-c", "constraints.txt", "--build-constraint", "constraints.txt"]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    # Building numpy or its like would take minutes, and then fail for want of a compiler.
    command += ["--only-binary", ":all:", "--editable", ".[dev]" if kind == "dev" else "."]
    command.append("pip")  # With which a user adds a pack.
    error = run(command, lock, env)
    if error and re.search(NO_WHEEL, error) and any(name in error for name in LOCAL_MODELS):
        never = "".join(f"{name}; sys_platform == 'none'\n" for name in LOCAL_MODELS)
        (STATE / "without.txt").write_text(never)
        error = run([*command, "--override", (STATE / "without.txt").relative_to(ROOT)], lock, env)
        if error is None:
            say(
                "installed without the local models, whose runtime has no wheel for this machine.\n"
                "Notes are searched by their words, and citations are checked by rules."
            )
    if error is not None:
        mend = mend_for(error, "Mend that")
        raise InstallError(f"the install did not finish:\n{error}\n{mend}")


def install(python: str, kind: str, lock: int) -> None:
    place = os.fsencode(ROOT) + b"\n"
    stamp = place + b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    works = usable()
    if works and holds(STATE / kind, stamp) and (VENV / "bin" / "brain").is_file():
        return  # Another process did the work while this one waited.

    ours = (STATE / "owned").exists() or not contents()
    if not ours and not works:
        raise InstallError(
            f"{VENV} was made by something else, and lacks Python 3.11+.\n"
            "Move it away or delete it, then try again."
        )
    keep = works and (not ours or holds(STATE / "whole", place))
    for name in ("run", "dev", "whole"):
        (STATE / name).unlink(missing_ok=True)

    what = "the development tools" if kind == "dev" else "dependencies"
    if keep:
        say(f"updating {what} in {VENV}")
    else:
        say(f"installing {what} into {VENV} (once)")
        rebuild(python, lock)
    try:
        add_packages(kind, lock)
    except InstallError:
        if (
            keep
        ):  # A failed update, when offline for one, is no reason to throw away what was there.
            (STATE / "whole").write_bytes(place)
        raise
    (STATE / "whole").write_bytes(place)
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
