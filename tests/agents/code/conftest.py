import shutil

import pytest

from tests.agents.code.shop import GIT, Shop
from tests.servers.gh import Gh


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A PATH with little on it, so that no test meets a real gh, or the developer's settings."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("git", "cat", "rm", "sleep"):
        (folder / name).symlink_to(shutil.which(name))
    for name, value in {"PATH": str(folder), **GIT}.items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def shop(tmp_path, workspace, brain, programs):
    return Shop(tmp_path, workspace, brain).make()


@pytest.fixture
def gh(shop, programs):
    return Gh(programs, shop.remote)
