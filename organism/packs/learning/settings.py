"""The learning pack's table in `brain.toml`."""

from organism import Table


class JourneySettings(Table):
    persona: str = "brain"
    """`brain`, `plain`, or a file's name in the workspace's personas/."""
