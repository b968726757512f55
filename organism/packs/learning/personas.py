"""The journey's manner: `personas/<name>.md` in the workspace, else a shipped one."""

from pathlib import Path

from pydantic import ValidationError

from organism import InputError, Record, Store
from organism.disk.prompt_files import read, uncommented
from organism.record import explain

DEFAULTS = Path(__file__).with_name("defaults")


class Persona(Record):
    """How the journey speaks: `personas/<name>.md`."""

    prose: str
    """For the model."""
    address: str = ""
    """What it calls the person, in every reply."""
    lines: dict[str, list[str]] = {}
    """What it says on each occasion, with a model or without."""


class Personas(Store):
    def named(self, name: str) -> Persona:
        root = self.root
        files = {
            file.stem.casefold(): file
            for folder in (DEFAULTS, root)
            for file in (folder / "personas").glob("*.md")
        }
        if not (file := files.get(name.casefold())):
            mend = (
                f"Use one of: {', '.join(sorted(files))}; or write {root / 'personas' / name}.md."
            )
            raise InputError(f"There is no persona {name!r}.", mend)
        fields, prose = read(file)
        if isinstance(lines := fields.get("lines"), dict):
            fields["lines"] = {k: [v] if isinstance(v, str) else v for k, v in lines.items()}
        try:
            return Persona.model_validate({**fields, "prose": uncommented(prose).strip()})
        except ValidationError as error:
            raise InputError(f"{file}: {explain(error)}", "Correct its front matter.") from error
