"""Chromium on the real server's page."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tutorgraph.server.page import built_folder

WEB = Path(__file__).parents[2] / "web"
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def what_is_missing():
    if not shutil.which("chromium"):
        return "needs chromium on PATH"
    return None if built_folder() else "needs the page built: run `npm ci && npm run build` in web/"


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags]) as browser:
            yield browser


class Tab:
    """A page, with all that went wrong in it. Controls are named in English, then in Chinese."""

    def __init__(self, browser, url, language="en", **options):
        locale = {"en": "en-GB", "zh": "zh-CN"}[language]
        self.context = browser.new_context(base_url=url, locale=locale, **options)
        self.context.set_default_timeout(20_000)
        self.page, self.language = self.context.new_page(), language
        self.faults, self.requested = [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)
        self.page.on("request", lambda request: self.requested.append(request.url))

    def _note(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def t(self, en, zh=None):
        return zh if self.language == "zh" else en

    def button(self, *names, within=None):
        return (within or self.page).get_by_role("button", name=self.t(*names), exact=True)

    def field(self, *names):
        return self.page.get_by_label(self.t(*names), exact=True)

    def go(self, *names):
        self.page.get_by_role("navigation").get_by_role("link", name=self.t(*names)).click()

    def send(self, message):
        self.field("Message", "消息").fill(message)
        self.button("Send", "发送").click()
        return self.page.get_by_role("article").last

    def ask(self, message):
        """The exchange, once its reply is whole."""
        count = self.page.get_by_role("article").count()
        self.send(message)
        exchange = self.page.get_by_role("article").nth(count)
        exchange.and_(self.page.locator("[aria-busy=false]")).wait_for()
        return exchange

    def submit(self):
        dialog = self.page.get_by_role("dialog")
        dialog.locator("[type=submit]").click()
        dialog.wait_for(state="detached")

    def downloaded(self, button):
        with self.page.expect_download() as download:
            button.click()
        return download.value
