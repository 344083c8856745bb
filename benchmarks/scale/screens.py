"""Every screen, from asking for the page to its last paint, with the scripts in the cache."""

import re
from collections.abc import Iterable, Iterator

from benchmarks.scale.timing import CAPPED, LINEAR, Call, Cost, cost
from tests.server.running import in_a_thread
from tests.web.browsing import WEB, Tab, chromium

NOTE_PAINTS = """new MutationObserver(() => requestAnimationFrame(
    () => setTimeout(() => { window.painted = performance.now(); })
)).observe(document, { childList: true, subtree: true })"""

CALLS = [
    Call("/app", CAPPED, runs=3),
    Call("/app/chat?session=long", CAPPED, runs=3),
    Call("/app/today", LINEAR, runs=3),
    Call("/app/review", LINEAR, runs=3),
    Call("/app/cards", CAPPED, runs=3),
    Call("/app/library", CAPPED, runs=3),
    Call("/app/knows", CAPPED, runs=3),
    Call("/app/settings", CAPPED, runs=3),
]


def untimed() -> list[str]:
    names = re.findall(r'"(\w+)", lazy', (WEB / "src" / "app" / "Shell.tsx").read_text())
    if not names:
        raise RuntimeError("Shell.tsx no longer lists the screens.")
    return sorted({f"/app/{name}" for name in names} - {call.text for call in CALLS})


def costs(calls: Iterable[Call]) -> Iterator[Cost]:
    with in_a_thread() as server, chromium() as browser:
        tab = Tab(browser, server.url, timezone_id="UTC")
        tab.page.add_init_script(NOTE_PAINTS)

        def visit(call: Call) -> float:
            tab.page.goto(call.text, wait_until="networkidle")
            unfinished = tab.page.locator(".failure[role=alert], .loading")
            if faults := tab.faults + unfinished.all_inner_texts():
                raise RuntimeError(f"{call.text} failed: {faults}")
            return tab.page.evaluate("painted")

        yield from (cost(call, visit) for call in calls)
