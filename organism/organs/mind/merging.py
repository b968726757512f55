"""Make one folder of a task's two, and lose no file of either."""

import shutil
from hashlib import sha256
from pathlib import Path


def latest(versions: list[Path]) -> Path:
    """The one that was saved last, or the first if there is none."""
    there = (file for file in versions if file.exists())
    return max(there, key=lambda file: file.stat().st_mtime_ns, default=versions[0])


def merge(twin: Path, *, into: Path) -> None:
    """Of two different files of one name, the older goes to `earlier/`. Safe to repeat."""
    for file in sorted(each for each in twin.rglob("*") if not each.is_dir()):
        place = into / file.relative_to(twin)
        if place.exists() and place.read_bytes() != file.read_bytes():
            older = place if latest([place, file]) == file else file
            mark = sha256(older.read_bytes()).hexdigest()[:8]
            _move(older, into / "earlier" / f"{older.stem}.{mark}{older.suffix}")
        if not place.exists():
            _move(file, place)
    shutil.rmtree(twin)


def _move(file: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    file.replace(place)
