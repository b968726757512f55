"""The workspace's voices, as agents reach them: `ctx.mind.open(Voices)`."""

from collections.abc import Sequence
from pathlib import Path

from organism import Store
from organism.packs.writing.voice import craft, few_shot, profiles


class Voices(Store):
    def profile(self, name: str) -> profiles.Profile:
        """The workspace's profile of this name, else the shipped one."""
        return profiles.load(self.root, name)

    def examples(self, profile: str, format: str, *, shipped: bool = True) -> list[tuple[str, str]]:
        """User and assistant pairs, those in this format first."""
        return few_shot.load(self.root, profile, format, shipped=shipped)

    def craft(self, format: str, without: Sequence[str] = ()) -> str:
        """The craft standard for this format, less its rules for a profile's `without`."""
        return craft.load(self.root, format, without)

    def save(
        self,
        name: str,
        prose: str,
        rules: profiles.ProfileRules,
        examples: Sequence[few_shot.Example],
    ) -> tuple[list[Path], list[Path]]:
        """Write a profile and its examples. Returns the files, and copies of any replaced."""
        profile, copy = profiles.save(self.root, name, prose, rules)
        files, copies = few_shot.save(self.root, name, examples)
        return [profile, *files], [copy, *copies] if copy else copies
