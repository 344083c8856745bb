import asyncio
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from blockbuster import blockbuster_ctx

from tutorgraph.errors import TutorError
from tutorgraph.library import web
from tutorgraph.library.web import WebResult, search_web, web_search_configured
from tutorgraph.settings import Settings

KEY = "tvly-right"
RESULTS = [
    {"title": "Script", "url": "javascript:alert(1)", "content": "no"},
    {"title": "Osmosis\n\x1b", "url": "https://example.org/a", "content": "渗透  作用"},
    {"title": "Again", "url": "https://example.org/a", "content": "no"},
    {"url": "http://example.org/b", "content": None},
    {"title": "Third", "url": "https://example.org/c", "content": "c"},
]


class StandIn(BaseHTTPRequestHandler):
    """Tavily on POST and SearXNG on GET."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self.reply(401, {"detail": {"error": "Unauthorized"}})
        if not 2 <= len(asked["query"]) <= 400 or asked["max_results"] > 20:
            return self.reply(400, {"detail": {"error": "Invalid request"}})
        return self.search(asked["query"])

    def do_GET(self):
        asked = parse_qs(urlsplit(self.path).query)
        if "q" not in asked:
            return self.reply(400, {"error": "No query"})
        if asked.get("format") != ["json"] or not self.server.allows_json:
            return self.reply(403, "<h1>Forbidden</h1>")
        return self.search(asked["q"][0])

    def search(self, query):
        if "User-Agent" not in self.headers:
            return self.reply(403, "<h1>Forbidden</h1>")
        self.server.queries.append(query)
        self.server.may_answer.wait()
        if urlsplit(self.path).path != "/search":
            return self.reply(404, "<h1>Not found</h1>")
        return self.reply(*self.server.answer)

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.answer, server.queries, server.allows_json = (200, {"results": RESULTS}), [], True
        server.may_answer = threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def tavily(server, key=KEY):
    return Settings(tavily_api_key=key, tavily_base_url=server.url)


def searxng(server):
    return Settings(searxng_url=f"{server.url}/")


def search(settings, query="渗透 & osmosis", limit=2):
    async def unblocked():
        with blockbuster_ctx():
            return await search_web(settings, query, limit)

    return asyncio.run(unblocked())


@pytest.mark.parametrize("service", [tavily, searxng])
def test_gives_clean_results_with_web_addresses_only(server, service):
    assert web_search_configured(service(server))
    assert search(service(server)) == [
        WebResult("Osmosis", "https://example.org/a", "渗透 作用"),
        WebResult("http://example.org/b", "http://example.org/b", ""),
    ]
    assert server.queries == ["渗透 & osmosis"]


def test_stays_within_what_tavily_takes(server):
    assert len(search(tavily(server), "word " * 500, limit=99)) == 3


@pytest.mark.parametrize(("service", "query"), [(tavily, "熵"), (searxng, "!!")])
def test_a_refused_query_is_not_blamed_on_the_address(server, service, query):
    with pytest.raises(TutorError, match="refused the query: try more words"):
        search(service(server), query)


def test_a_query_is_no_command_to_searxng(server):
    search(searxng(server), "!!g 5! :fr x < 3")
    assert server.queries == ["g 5! fr x 3"]


@pytest.mark.parametrize(
    ("service", "answer", "message"),
    [
        (tavily, (429, {"error": "Slow down"}), "too many requests with this TAVILY_API_KEY"),
        (tavily, (432, {"detail": {"error": "Limit"}}), "plan limit of this TAVILY_API_KEY"),
        (tavily, (433, {"detail": {"error": "Limit"}}), "spending limit"),
        (tavily, (302, ""), "HTTP 302: check TAVILY_BASE_URL"),
        (searxng, (500, {"error": "search error"}), "HTTP 500: check TUTOR_SEARXNG_URL"),
        (searxng, (200, "<html>"), "not answer with search results"),
        (searxng, (200, {"results": [], "unresponsive_engines": [["a", "timeout"]]}), "engines"),
        (searxng, (200, {"results": [], "query": "x" * 3_000_000}), "more than 2,000,000 bytes"),
    ],
)
def test_a_failure_names_the_setting(server, service, answer, message):
    server.answer = answer
    with pytest.raises(TutorError, match=message):
        search(service(server))


@pytest.mark.parametrize("key", ["tvly-wrong", "tvly-wrong钥"])
def test_a_wrong_key_is_named_and_not_shown(server, key):
    with pytest.raises(TutorError, match="TAVILY_API_KEY") as failure:
        search(tavily(server, key))
    assert "wrong" not in str(failure.value)


def test_says_how_to_turn_on_json(server):
    server.allows_json = False
    with pytest.raises(TutorError, match=r"add json to search\.formats"):
        search(searxng(server))


def test_gives_up_on_a_silent_service(server, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.2)
    server.may_answer.clear()
    with pytest.raises(TutorError, match="did not answer in"):
        search(searxng(server))


def test_an_address_without_a_scheme_is_named(server):
    with pytest.raises(TutorError, match="check TUTOR_SEARXNG_URL"):
        search(Settings(searxng_url=server.url.removeprefix("http://")))


def test_is_off_unless_configured():
    assert not web_search_configured(Settings())
    with pytest.raises(TutorError, match="set TAVILY_API_KEY or TUTOR_SEARXNG_URL"):
        search(Settings())
