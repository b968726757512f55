import pytest

from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace


@pytest.fixture
def home(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def memory(home):
    organ = MemoryOrgan(home, readonly=False)
    yield organ
    organ.close()


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


@pytest.fixture
def save(notes):
    def save(name, content):
        path = notes / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
