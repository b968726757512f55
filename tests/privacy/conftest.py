import pytest

from tests.privacy.vault import Vault


@pytest.fixture
def vault(brain, workspace, tmp_path):
    return Vault(brain, workspace, tmp_path / "vault")
