import shutil
import subprocess
import sys

import pytest

from tests.web.browsing import WEB
from tutorgraph.server import page


@pytest.fixture
def built(tmp_path, monkeypatch):
    (tmp_path / "page/assets").mkdir(parents=True)
    (tmp_path / "page/index.html").write_text("<title>tutorgraph</title>")
    (tmp_path / "page/assets/a1.js").write_text("let a = 1;" * 100)
    (tmp_path / "beside.txt").write_text("private")
    monkeypatch.setattr(page, "FOLDERS", (tmp_path / "page",))
    return tmp_path / "page"


def test_screens_get_the_page_and_assets_are_compressed_and_cached(built, api):
    for path in ("/app", "/app/", "/app/today"):
        screen = api.get(path)
        assert screen.text == "<title>tutorgraph</title>"
        assert screen.headers["cache-control"] == "no-cache"
        assert screen.headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in screen.headers["content-security-policy"]
    script = api.get("/app/assets/a1.js")
    assert script.headers["content-encoding"] == "gzip"
    assert "immutable" in script.headers["cache-control"]
    assert api.get("/app/assets/a1.js", headers={"accept-encoding": ""}).content == script.content
    assert api.get("/app/assets/gone.js").status_code == 404
    assert api.get("/app/..%2Fbeside.txt").status_code == 404


def test_without_a_built_page_it_says_what_is_missing(built, api):
    shutil.rmtree(built)
    missing = api.get("/app")
    assert missing.status_code == 503
    assert "Node.js" in missing.text
    assert api.get("/health").is_success


def test_the_api_types_are_those_of_the_server():
    if not (shutil.which("node") and (WEB / "node_modules").is_dir()):
        pytest.skip("needs Node.js, and `npm ci` in web/")
    document = subprocess.check_output([sys.executable, "-m", "tutorgraph.server"])
    types = subprocess.check_output(["node", "scripts/api-types.js"], input=document, cwd=WEB)
    is_current = types == (WEB / "src/api/schema.d.ts").read_bytes()
    assert is_current, "run `npm run types` in web/"
