import pytest

from tests.compatibility.workspaces import RELEASES, restore


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """Open a release's workspace, by default the first's, and give its parked runs by verb."""

    def lay_out(release="0.1.0"):
        monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path / "workspace"))
        monkeypatch.setenv("BRAIN_MODEL", "none")
        return restore(RELEASES / release, tmp_path)

    return lay_out
