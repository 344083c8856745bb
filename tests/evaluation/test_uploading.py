"""The real LangSmith client, in a process of its own, against a loopback recorder."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

KEY = "langsmith-secret"
CASE = {"message": "Why is the sky blue?", "skills": []}
MADE = {"created_at": "2027-01-01T00:00:00Z", "start_time": "2027-01-01T00:00:00Z"}


class Recorder(BaseHTTPRequestHandler):
    """It keeps data sets and examples, and agrees to all else."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        asked = (self.command, urlsplit(self.path).path)
        self.server.requests.append((*asked, body))
        known = self.headers.get("x-api-key") == KEY
        reply = json.dumps(self.reply(asked, json.loads(body) if body[:1] in (b"{", b"[") else {}))
        self.send_response(200 if known else 401)
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply.encode())

    do_GET = do_POST = do_PATCH = answer  # noqa: N815

    def reply(self, asked, sent):
        made, server = {"id": str(uuid4()), "tenant_id": str(uuid4()), **MADE}, self.server
        match asked:
            case ("GET", "/datasets"):
                return server.datasets
            case ("POST", "/datasets"):
                server.datasets.append(sent | made)
                return server.datasets[-1]
            case ("GET", "/examples"):
                return server.examples
            case ("POST", "/examples/bulk"):
                server.examples += [one | made for one in sent]
                return server.examples
            case (_, path) if path.startswith("/sessions"):
                return made | {"name": "experiment", "reference_dataset_id": None}
        return {}

    def log_message(self, *_):
        pass


@pytest.fixture
def recorder():
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.requests, server.datasets, server.examples = [], [], []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def run(recorder, *arguments, key=KEY):
    """As for a developer who has tracing on for everything else."""
    account = {
        "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{recorder.server_port}",
        "LANGSMITH_API_KEY": key,
        "LANGSMITH_TRACING": "true",
        "TUTOR_DIGEST_OVER": "0",  # so that there are background calls too
    }
    command = [sys.executable, "-m", "tutorgraph", "eval", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | account, capture_output=True, text=True)


def test_nothing_is_sent_unless_asked(recorder):
    ran = run(recorder, "--limit", 1)
    assert (ran.returncode, ran.stderr, len(ran.stdout.splitlines())) == (0, "", 7)
    assert recorder.requests == []


def test_an_upload_sends_the_cases_once_and_each_runs_traces_and_scores(recorder, write_cases):
    for _ in range(2):
        ran = run(recorder, write_cases(CASE), "--upload")
        assert (ran.returncode, ran.stderr) == (0, "")
    assert "100%" in ran.stdout
    assert ran.stdout.split()[-1].startswith("http://")
    assert [one["inputs"]["message"] for one in recorder.examples] == [CASE["message"]]
    posted = [(path, body) for method, path, body in recorder.requests if method == "POST"]
    assert [json.loads(body)["score"] for path, body in posted if path == "/feedback"] == [1, 1]
    assert any(b'"tutorgraph"' in body for path, body in posted if path.startswith("/runs"))
    assert not any(b"openai-secret" in body for *_, body in recorder.requests)


def test_a_refused_upload_is_one_line(recorder, write_cases):
    ran = run(recorder, write_cases(CASE), "--upload", key="stale")
    assert (ran.returncode, len(ran.stderr.splitlines())) == (1, 1)
    assert "check LANGSMITH_API_KEY" in ran.stderr
