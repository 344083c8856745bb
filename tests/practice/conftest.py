import pytest


@pytest.fixture
def records(store):
    """Each statement commits by itself, so code that opens its own transactions can run too."""
    with store.write("ada"):
        pass  # adds the learner
    with store.read("ada") as opened:
        opened.db.execution_options(isolation_level="AUTOCOMMIT")
        yield opened
