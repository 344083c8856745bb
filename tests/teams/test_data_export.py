"""Downloading everything gives a complete archive that needs no tutorgraph to read."""

import io
import json
from datetime import UTC
from zipfile import ZipFile

from tests.backends import on_both
from tests.teams.data import PICTURE, run_agent, study
from tests.teams.trials import LONG
from tutorgraph.practice.exporting import Exporter
from tutorgraph.subsessions.workspace import MOST_FILES

BINARY_CONTENT = bytes(range(256))


@on_both
def test_the_archive_is_complete_and_readable(granted_agent, chat, home):
    run_agent(chat)
    [work_directory] = home.rglob("work")
    for index in range(MOST_FILES + 1):
        (work_directory / f"plot{index}.bin").write_bytes(BINARY_CONTENT)
    (work_directory / "link.txt").symlink_to(home / "backups")
    chat("Remember that 我的考试是开卷的")
    chat("I'm a first-year undergraduate")
    study(chat)
    with chat.records() as records:
        archive = ZipFile(io.BytesIO(Exporter(records, UTC).export("archive").content))
    files = {name: archive.read(name) for name in archive.namelist()}

    def read_rows(table):
        return list(map(json.loads, files[f"records/{table}.jsonl"].splitlines()))

    agent_files = [content for name, content in files.items() if name.startswith("agents/")]
    assert agent_files.count(BINARY_CONTENT) == MOST_FILES + 1 == len(agent_files) - 1
    assert "我的考试是开卷的" in files["memories.md"].decode()
    assert "first-year" in json.loads(files["profile.json"])["level"]
    assert PICTURE in files.values()
    texts = {row["text"] for row in read_rows("materials")}
    assert {"Quiz me on tides", f"I wonder about 潮汐.{LONG}".strip()} < texts
    assert not any(text.startswith(("b'", 'b"')) for text in texts)
    assert all(isinstance(row["report"], dict | None) for row in read_rows("turns"))
    assert all(map(read_rows, ("flashcards", "attempts", "exams", "exam_cards", "subsessions")))
    assert "records/tokens.jsonl" not in files
