from array import array

from playwright.sync_api import expect

from tests.standin.live import WORD_AUDIO
from tests.subsessions.agents import agent  # noqa: F401

COUNT_PLAYED = """() => {
    const start = AudioBufferSourceNode.prototype.start;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function (when) {
        window.played.push(...this.buffer.getChannelData(0));
        start.call(this, when);
    };
}"""


def test_the_microphone_is_heard_and_the_answer_is_played(live, start, visit):
    live.utterances.append("What is osmosis?")
    live.script("Osmosis moves water.")
    tab = visit(start())
    tab.page.evaluate(COUNT_PLAYED)
    assert not any("CallPanel" in url for url in tab.requested)
    tab.button("Talk to the tutor").click()
    exchange = tab.page.get_by_role("article")
    expect(exchange).to_contain_text("What is osmosis?")
    expect(exchange).to_contain_text("Osmosis moves water.")
    heard = array("h", bytes(live.line.audio))
    assert max(heard) > 1000
    played = array("h", (round(sample * 0x8000) for sample in tab.page.evaluate("played")))
    assert played.tobytes() == WORD_AUDIO * 3
    tab.button("Mute").click()
    expect(tab.page.locator(".call")).to_contain_text("Muted")
    tab.button("End").click()
    expect(tab.button("Talk to the tutor")).to_be_visible()


def test_without_a_key_the_microphone_says_what_it_needs(tab):
    tab.button("Talk to the tutor").click()
    expect(tab.page.locator(".toasts")).to_contain_text("Gemini key")


def test_a_nested_session_streams_asks_queues_and_returns(agent, start, visit):  # noqa: F811
    tab = visit(start())
    page = tab.page
    panel = page.get_by_role("region", name="Coding agent")
    tab.ask("/geek say Plotting\n\nask\n\nwrite plot.txt done")
    expect(panel.locator(".prose")).to_contain_text("Plotting")
    expect(panel.get_by_role("alert")).to_contain_text("make")
    tab.ask("say Second")
    expect(panel.locator(".input").last).to_contain_text("queued")
    page.reload()
    tab.button("Allow once").click()
    expect(panel.locator(".prose")).to_contain_text(["allow_once", "Second"])
    saved = tab.downloaded(panel.get_by_role("link", name="plot.txt"))
    assert saved.path().read_text() == "done\n"

    tab.button("Back to the tutor").click()
    expect(page.get_by_role("article").last).to_contain_text("Back from the coding agent.")
    expect(panel).to_be_hidden()
    page.locator(".session.child").get_by_role("link").click()
    expect(panel).to_contain_text("closed")
