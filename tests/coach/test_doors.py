import json

from typer.testing import CliRunner

from tests.server.running import Client, in_a_thread
from tutorgraph.cli.commands.memories import app


def tutor(*arguments):
    return CliRunner().invoke(app, arguments)


def test_the_terminal_adds_edits_lists_and_deletes():
    name = tutor("add", "I prefer diagrams").stdout.strip()
    assert tutor("edit", name, "I prefer tables").stdout == "PREF I prefer tables\n"
    refused = tutor("delete", name, "memory-0")
    assert "no memory 'memory-0'" in str(refused.exception)
    (listed,) = json.loads(tutor("list", "--tag", "pref", "--json").stdout)
    assert (listed["text"], listed["quote"]) == ("I prefer tables", "I prefer tables")
    assert tutor("delete", name).exit_code == 0
    assert json.loads(tutor("list", "--json").stdout) == []


def test_the_terminal_and_the_api_report_a_replacement(standin):
    tutor("add", "my exam is in room 12")
    assert "room 12" in tutor("add", "my exam is in room 14").stderr
    assert "room 12" in tutor("list").stdout
    standin.use("openai")
    with in_a_thread() as server, Client(server.url) as client:
        added = client.ok("POST", "/api/memories", {"text": "my exam is in room 9"})
    assert added["replaced"] == ["my exam is in room 14"]


def test_the_api_adds_edits_lists_and_deletes(standin):
    standin.use("openai")
    with in_a_thread() as server, Client(server.url) as client:
        asked = {
            "json": {"text": "my boyfriend is called Tom"},
            "headers": {"Idempotency-Key": "k"},
        }
        added = client.post("/api/memories", **asked).json()
        assert client.post("/api/memories", **asked).json() == added
        path = f"/api/memories/{added['id']}"
        assert client.patch(path, json={"tag": "SOMA"}).json() == added | {"tag": "SOMA"}
        assert client.patch(path, json={"text": " "}).status_code in (400, 422)
        assert len(client.get("/api/memories?tag=SOMA").json()["items"]) == 1
        assert [client.delete(path).status_code for _ in range(2)] == [204, 404]
        assert "Tom" not in client.post("/api/memories", **asked).text
        assert client.get("/api/memories").json()["items"] == []
