"""What other tabs keep after a learner signs out or is revoked."""

import pytest
from playwright.sync_api import expect

from tutorgraph.store import accounts

DRAFT = "My unsent draft"


def sign_in(page, client):
    page.get_by_label("Token", exact=True).fill(client.token)
    page.get_by_role("button", name="Sign in").click()
    expect(get_composer(page)).to_be_visible()


def get_composer(page):
    return page.get_by_label("Message", exact=True)


def assert_signed_out(page):
    expect(page.get_by_label("Token", exact=True)).to_be_visible()
    assert "Miso" not in page.content()
    assert DRAFT not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.fixture
def tabs(server, visit):
    """Ada's tab, and a second page of the same browser that has her session and a draft."""
    with server.learner("ada") as ada:
        ada.say("Why does my cat Miso purr?")
        tab = visit(server)
        sign_in(tab.page, ada)
    other_page = tab.context.new_page()
    other_page.goto("/app/chat?session=s")
    expect(other_page.get_by_role("article")).to_contain_text("Miso")
    get_composer(other_page).fill(DRAFT)
    other_page.reload()
    expect(get_composer(other_page)).to_have_value(DRAFT)
    return tab, other_page


def test_signing_out_resets_the_other_tabs(server, tabs):
    tab, other_page = tabs
    tab.go("Settings")
    tab.button("Sign out").click()
    assert_signed_out(other_page)
    with server.learner("bo") as bo:
        sign_in(tab.page, bo)
    expect(get_composer(other_page)).to_have_value("")
    assert "Miso" not in other_page.content()


def test_a_tab_that_was_on_another_page_drops_its_draft(server, tabs):
    tab, other_page = tabs
    other_page.goto("/health")
    tab.go("Settings")
    tab.button("Sign out").click()
    with server.learner("bo") as bo:
        sign_in(tab.page, bo)
    other_page.go_back()
    expect(get_composer(other_page)).to_have_value("")


def test_revoking_resets_idle_tabs(store, tabs):
    tab, other_page = tabs
    with store.write("ada") as records:
        accounts.revoke(records)
    assert_signed_out(tab.page)
    assert_signed_out(other_page)
