import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from tutorgraph.models import hub
from tutorgraph.models.contract import ModelError
from tutorgraph.models.hub import HubModel, NotOnHubError

MODEL = HubModel("someone/Tiny-GGUF", ("tiny.gguf",))
WEIGHTS = b"GGUF" * 100


class Mirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.tokens.append(self.headers["Authorization"])
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", '"e"')
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path, approve_env_file):
    """It is named in `.env` alone."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.status, server.tokens = 200, []
        monkeypatch.delenv("HF_ENDPOINT", raising=False)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
        monkeypatch.chdir(tmp_path)
        Path(".env").write_text(f"HF_ENDPOINT=http://127.0.0.1:{server.server_port}/")
        approve_env_file()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_mirror_serves_the_model_and_gets_no_token(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    assert MODEL.fetch(tmp_path / "models", print).read_bytes() == WEIGHTS
    assert set(mirror.tokens) == {None}
    assert not (tmp_path / "models/Tiny.partial").exists()


@pytest.mark.parametrize(("status", "kind"), [(403, NotOnHubError), (500, ModelError)])
def test_a_failure_leaves_no_model_and_no_old_piece(mirror, tmp_path, status, kind):
    mirror.status = status
    piece = tmp_path / "Tiny.partial/.cache/killed.incomplete"
    piece.parent.mkdir(parents=True)
    piece.touch()
    with pytest.raises(ModelError) as raised:
        MODEL.fetch(tmp_path, print)
    assert type(raised.value) is kind
    assert not (piece.exists() or MODEL.path(tmp_path).exists())


def test_xets_two_bars_make_one_that_never_goes_back():
    size, shown = 10**9, []
    bar = hub._silent_bar(lambda done, total: shown.append((done, total)))
    with XetDownloadProgressReporter(
        reconstruction_desc="", total=size, log_level=0, tqdm_class=bar
    ) as reporter:
        for written, received in [(1, 5), (2, 9), (10, 11)]:
            report = SimpleNamespace(
                total_bytes=size,
                total_bytes_completed=written * 10**8,
                total_transfer_bytes_completed=received * 10**8,
                total_bytes_completion_rate=1,
                total_transfer_bytes_completion_rate=1,
            )
            reporter.update_progress(report)
            reporter.transfer_bar.refresh(), reporter.reconstruction_bar.refresh()
    assert shown == sorted(shown)
    assert shown[-1] == (size, size)
