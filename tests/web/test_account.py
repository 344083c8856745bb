import re

from playwright.sync_api import expect

from tests.standin import StandIn
from tests.standin.script import KEYS
from tutorgraph.store import accounts


def test_the_owner_sets_a_key_which_never_comes_back(start, model, visit, monkeypatch, home):
    for name in model.environment():
        monkeypatch.delenv(name)
    tab = visit(start())
    page, answers = tab.page, []
    page.on("response", lambda response: answers.append(response))
    page.get_by_role("link", name="Set up a model").click()
    tab.field("Local or OpenAI-compatible").check()
    tab.field("Server address").fill(f"{model.url}/v1")
    tab.field("Model name").fill("stand-in")
    tab.field("API key").fill("a-wrong-key")
    tab.button("Save and test").click()
    expect(page.get_by_role("alert")).to_contain_text("refused the key")
    assert not (home / "models.json").exists()
    tab.field("API key").fill(KEYS["openai"])
    tab.button("Save and test").click()
    expect(page.get_by_text("It works")).to_be_visible()
    expect(tab.field("API key")).to_have_value("")
    told = [answer.text() for answer in answers if "/api/model" in answer.url]
    assert told
    assert KEYS["openai"] not in "".join(told)

    with StandIn() as other_server:
        tab.field("Server address").fill(f"{other_server.url}/v1")
        expect(tab.field("API key")).to_have_attribute("placeholder", re.compile("new address"))
        expect(tab.field("API key")).to_have_attribute("required", "")
        page.get_by_label("This server needs no key").check()
        tab.button("Save and test").click()
        expect(tab.field("API key")).to_have_attribute("placeholder", "A local server needs none")
    assert KEYS["openai"] not in (home / "models.json").read_text()


def test_a_deployment_with_tokens_has_a_sign_in(start, visit):
    server = start(require_tokens=True)
    with server.service.services.store.write("mei") as records:
        token = accounts.issue_token(records)
    tab = visit(server)
    tab.field("Token").fill("wrong")
    tab.button("Sign in").click()
    expect(tab.page.get_by_role("alert")).to_have_text("That token is not valid.")
    tab.field("Token").fill(token)
    tab.button("Sign in").click()
    expect(tab.ask("Why is the sky blue?")).to_contain_text("Intuition")
    tab.go("Settings")
    expect(tab.page.get_by_text("Only the owner can change the model.")).to_be_visible()
    tab.button("Sign out").click()
    expect(tab.field("Token")).to_be_visible()


def test_what_the_tutor_knows_is_corrected_and_deleted(server, api, visit):
    api.say("Remember that my cat is called Miso")
    tab = visit(server, "/app/knows")
    tab.button("Correct this memory").click()
    tab.field("What to remember").fill("My cat is called Tofu")
    tab.submit()
    expect(tab.page.locator(".list")).to_contain_text("Tofu")
    tab.button("Forget this").click()
    tab.submit()
    expect(tab.page.locator(".list li")).to_have_count(0)
    tab.button("Correct the profile").click()
    tab.field("Goals").fill("Pass calculus\n\nRead proofs")
    tab.submit()
    assert api.read("/api/profile")["goals"] == ["Pass calculus", "Read proofs"]

    tab.go("Settings")
    tab.field("中文").click()
    tab.page.reload()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("设置")
