import os

import pytest

from tests.teams.data import run_agent, study


def list_accessible_to_others(directory):
    paths = (path for path in directory.rglob("*") if path.stat().st_mode & 0o077)
    return sorted(str(path.relative_to(directory)) for path in paths)


@pytest.fixture
def open_umask():
    previous_umask = os.umask(0)
    yield
    os.umask(previous_umask)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_every_data_file_is_private_in_a_public_directory(
    open_umask, granted_agent, chat, home, run
):
    home.mkdir(0o777)
    run_agent(chat)
    study(chat)
    chat("export my cards")
    assert run("backup")[0] == run("export", "all.zip")[0] == 0
    names = {path.name for path in home.rglob("*")}
    assert {"tutor.db-wal", "checkpoints.db-shm", "exported.txt", "notes.txt", "cards.apkg"} < names
    assert list_accessible_to_others(home) == []
