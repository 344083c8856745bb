import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tutorgraph.models import hosted_embedding
from tutorgraph.models.contract import ModelError
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import Settings

AWKWARD = ["", " ", "nul\x00 \ud800", "long " * 20_000, "水" * 20_000, "§¶ " * 2000, "ﷺ" * 500]
HOSTED = [("openai", "openai:text-embedding-3-small"), ("gemini", "gemini:gemini-embedding-001")]

LEAVING_IN_MID_WORK = """
import threading, time
from tutorgraph.models.embedding import Embedder
from tutorgraph.settings import Settings
embedder = Embedder(Settings(embedding_model="embedded"))
embedder.embed(["osmosis"])
threading.Thread(target=embedder.embed, args=[["water " * 100] * 5000], daemon=True).start()
time.sleep(0.2)
"""


@pytest.fixture
def embedded():
    embedder = Embedder(Settings(embedding_model="embedded"))
    try:
        embedder.prepare(lambda *_: None)
    except ModelError as error:
        pytest.skip(str(error))
    return embedder


def assert_unit_rows(rows, count):
    assert (rows.dtype, len(rows)) == (np.float32, count)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-4)


def test_finds_the_same_meaning_in_the_other_language(embedded):
    english = embedded.embed(["Plants make sugar from light.", "The war ended in 1945."])
    chinese = embedded.embed(["战争于1945年结束。", "植物利用光制造糖。"], query=True)
    assert list((chinese @ english.T).argmax(axis=1)) == [1, 0]


def test_takes_any_text(embedded):
    assert_unit_rows(embedded.embed(AWKWARD), len(AWKWARD))
    assert len(embedded.embed([])) == 0


def test_an_awkward_text_does_not_shorten_its_neighbours(embedded):
    long = "Cells have walls. " * 15 + "The French Revolution began in 1789. " * 8
    assert embedded.embed([long, "§¶ " * 2000])[0] @ embedded.embed([long])[0] > 0.999


def test_the_process_may_end_while_a_thread_embeds(embedded):
    done = subprocess.run([sys.executable, "-c", LEAVING_IN_MID_WORK], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_threads_each_get_their_own_rows(embedded):
    texts = ["osmosis", "the French Revolution", "导数", "supply and demand"] * 3
    with ThreadPoolExecutor(4) as threads:
        apart = np.concatenate(list(threads.map(lambda text: embedded.embed([text]), texts)))
    assert (apart * embedded.embed(texts)).sum(axis=1) == pytest.approx(1, abs=1e-2)


@pytest.mark.parametrize(("providers", "model"), HOSTED)
def test_a_provider_embeds_many_texts_in_order(standin, providers, model):
    standin.use(providers)
    embedder = Embedder(Settings(embedding_model=model))
    rows = embedder.embed([*AWKWARD, *["filler"] * 150, "cell membrane"])
    assert_unit_rows(rows, len(AWKWARD) + 151)
    assert (rows @ embedder.embed(["cell membrane"], query=True)[0]).argmax() == len(rows) - 1


@pytest.mark.parametrize(("providers", "model"), HOSTED)
def test_a_wrong_key_is_named(standin, monkeypatch, providers, model):
    standin.use(providers)
    setting = "GOOGLE_API_KEY" if providers == "gemini" else "OPENAI_API_KEY"
    monkeypatch.setenv(setting, "wrong-secret")
    with pytest.raises(ModelError, match=setting) as raised:
        Embedder(Settings(embedding_model=model)).embed(["osmosis"])
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("model", dict(HOSTED).values())
def test_a_silent_provider_is_given_up_on(monkeypatch, model):
    monkeypatch.setattr(hosted_embedding, "TIMEOUT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        where = {"google_api_key": "key", "google_base_url": url, "openai_base_url": url}
        with pytest.raises(ModelError, match="did not answer in time"):
            Embedder(Settings(embedding_model=model, **where)).embed(["osmosis"])


def test_gemini_is_told_a_query_from_a_passage(standin):
    standin.use("gemini")
    embedder = Embedder(Settings(embedding_model="gemini:gemini-embedding-2"))
    assert len(embedder.embed(["osmosis", "diffusion"])) == 2
    embedder.embed(["osmosis"], query=True)
    tasks = [one["taskType"] for sent in standin.embedding_requests for one in sent["requests"]]
    assert tasks == ["RETRIEVAL_DOCUMENT", "RETRIEVAL_DOCUMENT", "RETRIEVAL_QUERY"]


def test_off_means_off():
    embedder = Embedder(Settings(embedding_model="off"))
    assert not embedder.available
    with pytest.raises(ModelError, match="TUTOR_EMBEDDING_MODEL"):
        embedder.embed(["osmosis"])
