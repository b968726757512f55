"""If this fails, mend the code or add a migration. The kept workspace is what users have."""

from importlib.metadata import version

import pytest

from tests.compatibility.going_on import go_on
from tests.compatibility.workspaces import RELEASES

KEPT = sorted(path.name for path in RELEASES.iterdir() if path.is_dir())


def test_this_version_has_a_kept_workspace():
    assert version("organism-brain") in KEPT, "Run: python -m tests.compatibility.workspaces"


@pytest.mark.parametrize("release", KEPT)
def test_a_workspace_made_by_a_release_opens_and_goes_on(brain, kept, tmp_path, release):
    parked = kept(release)
    assert brain("ingest", "--json").json["added"] == 4
    go_on(brain, tmp_path / "workspace", parked)
