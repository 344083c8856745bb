import pytest

from tests.server.conftest import api, model, server, start  # noqa: F401
from tutorgraph.store.database import OWNER


@pytest.fixture(autouse=True)
def _voice_is_set_up(model, live):  # noqa: F811
    pass


@pytest.fixture
def writing(server):  # noqa: F811
    return lambda: server.service.services.store.write(OWNER)
