"""An Idempotency-Key that is sent again with different content."""

import pytest

from tests.standin import Answer


@pytest.mark.parametrize(
    ("path", "field", "filename"),
    [("/api/documents", "files", "notes.txt"), ("/api/import", "file", "cards.csv")],
)
def test_another_file_of_the_same_name_and_size_is_a_conflict(api, path, field, filename):
    def upload(content, **parameters):
        files, headers = {field: (filename, content)}, {"Idempotency-Key": "k"}
        return api.post(path, files=files, headers=headers, params=parameters)

    first = upload(b"osmosis,water moves")
    assert first.is_success
    assert upload(b"osmosis,water moves", language="zh").json() == first.json()
    assert upload(b"osmosis,water stays").status_code == 409
    stored = api.get("/api/search?q=osmosis").text + api.get("/api/cards").text
    assert "water moves" in stored and "water stays" not in stored


def test_the_same_value_in_another_form_field_is_a_conflict(api):
    def upload(**form):
        files, headers = {"files": ("notes.txt", b"Osmosis")}, {"Idempotency-Key": "k"}
        return api.post("/api/documents", files=files, data=form, headers=headers).status_code

    assert (upload(collection="biology"), upload(password="biology")) == (200, 409)


def test_a_query_with_other_content_is_a_conflict(api):
    def query(content):
        body = {"user_query": "What is the boiling point?", "content": content}
        return api.post("/query", json=body, headers={"Idempotency-Key": "k"})

    expected_answer = query("It boils at 78 degrees.").json()["final_answer"]
    assert query("It boils at 78 degrees.").json()["final_answer"] == expected_answer
    assert query("It boils at 56 degrees.").status_code == 409


def test_joining_a_running_turn_with_another_document_is_a_conflict(api, model):
    first, second = (api.upload(name, f"All about {name}")["id"] for name in ("a.md", "b.md"))
    model.script(Answer("Half of a", hang=True))
    with api.socket() as socket:
        socket.say("Why is that?", options={"attached_ids": [first]})
        socket.until("text")
        socket.say("Why is that?", options={"attached_ids": [second]})
        assert socket.until("refused")[-1]["status"] == 409
        socket.send(type="cancel", session="s", key="k")
        socket.until("done")
