import pytest

from tests.agents.publish.desk import Desk
from tests.kernel.workshop import shop as shop


@pytest.fixture
def desk(shop, brain, tmp_path):
    return Desk(shop, brain, tmp_path)
