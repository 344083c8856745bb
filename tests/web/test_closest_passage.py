from playwright.sync_api import expect

from tests.standin.script import Answer
from tutorgraph.library import documents
from tutorgraph.store.database import OWNER

SENTENCE = "The hippocampus stores <b>memories</b> during sleep."


def test_closest_passage_shows_before_the_reply_and_opens(start, visit, standin, store):
    documents.add_file(store, OWNER, "brain.txt", SENTENCE.encode())
    standin.script(Answer(hang=True))
    tab = visit(start(model="openai:tiny-1b"))
    exchange = tab.send("What does the hippocampus do during sleep?")
    figure = exchange.get_by_role("figure", name="Closest passage")
    expect(figure).to_contain_text(SENTENCE)
    figure.get_by_role("button", name="brain.txt").click()
    expect(tab.page.get_by_role("complementary", name="Source")).to_contain_text("during sleep")
    tab.button("Stop").click()
