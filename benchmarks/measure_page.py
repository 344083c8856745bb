"""The web app in Chromium, against `tutor serve` and a stand-in model."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.report import Figure
from tests.server.running import Client, as_a_process
from tests.standin import StandIn
from tests.standin.tutor import Tutor
from tests.web.browsing import Tab, chromium, what_is_missing

MOST_SCRIPT_KB = 250
SMOOTH_MS = 50
OPENINGS = 9
TYPED = "Could you also say how this bears on the chain rule, with one more example? " * 2

SCRIPT_BYTES = """() => performance.getEntriesByType("resource")
    .filter((entry) => entry.name.endsWith(".js"))
    .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""
NOTE_OPENING = """new MutationObserver((_, watcher) => {
    if (!document.querySelector("article")) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => { window.opened = performance.now(); }));
}).observe(document, { childList: true, subtree: true })"""
NOTE_KEYS = """() => {
    window.delays = [];
    addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(
        () => setTimeout(() => delays.push(performance.now() - timeStamp))));
}"""


def measure() -> Iterator[Figure]:
    if missing := what_is_missing():
        yield Figure("the web app", f"not measured: {missing}")
        return
    with TemporaryDirectory() as home, StandIn() as standin:
        standin.respond = Tutor()
        settings = standin.environment() | {"TUTOR_HOME": home, "TUTOR_EMBEDDING_MODEL": "off"}
        serving = as_a_process(Path(home, "log"), environment=settings)
        with serving as (_, url), Client(url) as api, chromium() as browser:
            yield _script_size(browser, url)
            for session, messages in (("short", 10), ("long", 1000)):
                for number in range(messages // 2):
                    api.say(f"Why does leaf {number} need light?", session)
            yield from _opening(browser, url)
            yield _typing(browser, url, standin)


def _script_size(browser: Browser, url: str) -> Figure:
    page = Tab(browser, url).page
    page.goto("/app", wait_until="networkidle")
    size = page.evaluate(SCRIPT_BYTES) / 1000
    what = "gzipped script that the first screen loads"
    return Figure(what, f"{size:.0f} KB", f"at most {MOST_SCRIPT_KB} KB", size <= MOST_SCRIPT_KB)


def _opening(browser: Browser, url: str) -> Iterator[Figure]:
    """From asking for the page to the paint of its latest turns, with the scripts in the cache."""
    page = Tab(browser, url).page
    page.add_init_script(NOTE_OPENING)
    times: dict[str, list[float]] = {"short": [], "long": []}
    for _ in range(OPENINGS):
        for session, taken in times.items():
            page.goto(f"/app/chat?session={session}")
            page.get_by_role("article").first.wait_for()
            page.wait_for_timeout(200)
            taken.append(page.evaluate("opened"))
    short, long = map(median, times.values())
    yield Figure("opening a session of 10 messages, median", f"{short:.0f} ms")
    what = "opening one of 1,000 messages, median"
    yield Figure(what, f"{long:.0f} ms", "at most twice that", long <= 2 * short)


def _typing(browser: Browser, url: str, standin: StandIn) -> Figure:
    tab = Tab(browser, url)
    tab.page.goto("/app/chat?session=long")
    standin.respond, standin.tokens_per_second = Tutor(reply_tokens=4000), 150
    reply = tab.send("Why is the sky blue?")
    reply.locator(".pulse").wait_for()
    tab.page.wait_for_timeout(5000)
    tab.page.evaluate(NOTE_KEYS)
    tab.field("Message").press_sequentially(TYPED, delay=40)
    if reply.get_attribute("aria-busy") != "true":
        raise RuntimeError("The reply ended before the typing did.")
    slow = quantiles(tab.page.evaluate("delays"), n=20)[-1]
    what = "key to paint while a reply streams at 150 tokens a second, p95"
    return Figure(what, f"{slow:.0f} ms", f"at most {SMOOTH_MS} ms", slow <= SMOOTH_MS)
