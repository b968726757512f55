"""Keep a copy of what a target held, before it is replaced or taken down."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path, PurePosixPath

from organism.disk.files import write_atomic
from organism.errors import BrainError
from organism.text.slug import slugify


def keep(root: Path, target: str, slug: str, files: Mapping[str, bytes]) -> Path | None:
    """Returns the copy's folder, which is named by its content: a second try makes no second."""
    if not files:
        return None
    mark = sha256(b"\0".join(files[name] for name in sorted(files))).hexdigest()[:8]
    folder = root / "published" / slugify(target) / "earlier" / f"{slugify(slug)}-{mark}"
    try:
        for name, content in files.items():
            # A name may come from the target, so it must not lead out of the folder.
            parts = (part for part in PurePosixPath(name).parts if part not in ("/", ".."))
            write_atomic(folder.joinpath(*parts), content)
    except OSError as error:
        cause = f"No copy could be kept in {folder}: {error.strerror}. The target is unchanged."
        raise BrainError(cause, "Mend that, then resume.") from error
    return folder
