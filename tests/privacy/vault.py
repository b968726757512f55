"""Public notes, one with a word that is nowhere else, and the ways to take that one back."""

import io
import tarfile
from pathlib import Path

MARKER = "quillwort"
SECRET = f"The neap tide at {MARKER} cove leaves the causeway dry for nine hours."
NOTE = f"""# Neap tides

A neap tide is the weakest tide of the month, with the smallest range. {SECRET}

## Timing

Neap tides come about seven days after spring tides, at the quarter moons.
"""
OTHER = """# Spring tides

A spring tide is the strongest tide of the month, with the largest range.
Spring tides come at new and full moon, when the Sun and the Moon pull in line.
"""
MARKED = f"---\nprivate: true\n---\n{NOTE}"
TAKINGS = {
    "marked": ("neap.md", MARKED),
    "renamed and marked": ("sea/weak.md", MARKED),
    "moved and excluded": ("diary/weak.md", NOTE),
    "commented out": ("neap.md", NOTE.replace(SECRET, f"%%{SECRET}%%")),
    "deleted": (".trash/neap.md", NOTE),
}


class Vault:
    def __init__(self, brain, workspace, folder):
        self.brain, self.workspace, self.folder = brain, workspace, folder
        self.save(".obsidian/app.json", '{"userIgnoreFilters": ["diary/"]}')
        self.save("neap.md", NOTE)
        self.save("spring.md", OTHER)
        brain("ingest", folder, "--public")

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def take_back(self, how):
        if how == "forgotten":
            self.brain("ingest", "--forget", self.folder)
            return
        (self.folder / "neap.md").unlink()
        self.save(*TAKINGS[how])

    def write(self, *flags):
        done = self.brain("write", "spring and neap tides", "--auto", "--json", *flags).json
        assert MARKER in Path(done["task"], "research.md").read_text()
        return Path(done["article"] or done["task"])

    def publish(self, article, *flags, to="site"):
        done = self.brain("publish", article, "--to", to, "--no-model", "--json", *flags)
        while done.json["status"] == "parked":
            done = self.brain("resume", "--answer", "yes", "--json")
        return done

    def holding(self, folder, word=MARKER):
        """The files under the workspace's folder that have the word."""
        files = (file for file in (self.workspace / folder).rglob("*") if file.is_file())
        return sorted(file.name for file in files if word.encode() in file.read_bytes().lower())

    def backup(self):
        """Its files' contents, by name."""
        file = self.folder.with_name("backup.tar")
        assert self.brain("backup", file, "--force").code == 0
        with tarfile.open(fileobj=io.BytesIO(file.read_bytes())) as tar:
            return {each.name: tar.extractfile(each).read() for each in tar if each.isfile()}
