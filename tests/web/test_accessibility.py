from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.subsessions.agents import agent  # noqa: F401
from tests.web.browsing import WEB

AXE = WEB / "node_modules/axe-core/axe.min.js"
FAULTS = """async () => {
    await Promise.allSettled(document.getAnimations().map((one) => one.cancel()));
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const wide = [...document.querySelectorAll("html, main, .transcript")]
        .filter((element) => element.scrollWidth > element.clientWidth);
    return [
        ...violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...wide.map((element) => `too wide: ${element.tagName}`),
    ];
}"""
REPLY = """| a | b |
|---|---|
| 1 | 2 |

It makes ATP [S1].

$$a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s$$

```python
print("atp", 1)  # energy
```"""
SCREENS = {
    "": ".model-line:not(:empty)",
    "today": ".plan",
    "review": ".face",
    "cards": ".deck",
    "library": ".document",
    "knows": ".list li",
    "settings": ".facts",
}
LOOKS = [("en", "light", 1280), ("zh", "dark", 360)]


@pytest.fixture(params=LOOKS, ids=lambda look: look[0])
def audited(request, visit):
    """Opens a tab that has axe."""
    if not AXE.exists():
        pytest.skip("needs `npm ci` in web/")
    language, scheme, width = request.param

    def opened(server):
        view = {"width": width, "height": 800}
        tab = visit(server, "/app", language, color_scheme=scheme, viewport=view)
        tab.page.add_init_script(path=AXE)
        tab.page.reload()
        return tab

    return opened


def check(page, ready):
    page.locator(ready).first.wait_for()
    assert page.evaluate(FAULTS) == [], f"{page.url} {ready}"


def test_no_screen_has_a_serious_violation(server, api, model, audited):
    api.upload("cells.md", "# Cells\n\n" + "The mitochondrion makes ATP for the cell. " * 9)
    model.script(REPLY)
    api.say("What does the mitochondrion make?")
    api.say("Make 2 flashcards, a mind map and a quiz of 2 questions on algebra")
    api.ok("POST", "/api/plans", {"day": str(datetime.now(UTC).date() + timedelta(days=9))})
    api.ok("POST", "/api/memories", {"text": "I like examples"})
    tab = audited(server)
    page = tab.page
    for name, ready in SCREENS.items():
        page.goto(f"/app/{name}")
        check(page, ready)
    tab.button("Delete everything", "删除全部数据").click()
    check(page, "dialog")
    page.goto("/app/chat?session=s")
    page.locator(".option").first.click()
    page.locator(".verdict").wait_for()
    tab.button("How this was made", "回答是怎么来的").first.click()
    check(page, ".workings")
    page.locator("button.citation").click()
    check(page, "mark")
    page.route("**/api/**", lambda route: route.fulfill(status=401))
    page.reload()
    check(page, ".sign-in")


def test_nor_has_a_call_or_a_coding_agent(agent, live, start, audited):  # noqa: F811
    tab = audited(start())
    live.word_seconds = 0.05
    live.utterances.append("What is osmosis?")
    live.script("word " * 400)
    tab.button("Talk to the tutor", "语音对话").click()
    check(tab.page, ".call .prose")
    tab.button("End", "结束").click()
    tab.send(f"/geek write plot.txt done\n\nsay {'wide' * 60}\n\nask")
    check(tab.page, ".permission")
    expect(tab.button("Allow once", "允许一次")).to_be_in_viewport()
    tab.button("Allow once", "允许一次").click()
    check(tab.page, ".agent a[download]")
