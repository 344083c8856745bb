import math
import struct
import wave

import pytest
from playwright.sync_api import expect

from tests.server.conftest import api, model, server, start  # noqa: F401
from tests.web.browsing import Tab, chromium, what_is_missing

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """For one module only, since Playwright keeps an event loop running in this thread."""
    if missing := what_is_missing():
        pytest.skip(missing)
    microphone = tmp_path_factory.mktemp("sound") / "microphone.wav"
    _write_sound(microphone)
    with chromium(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
    ) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a tab. Any script error, or anything that the policy blocks, fails the test."""
    tabs = []

    def opened(server, path="/app", language="en", **options):  # noqa: F811
        tabs.append(tab := Tab(browser, server.url, language, **options))
        tab.page.goto(path)
        return tab

    yield opened
    for tab in tabs:
        tab.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(server, visit):  # noqa: F811
    return visit(server)


def _write_sound(path, rate=48_000):
    """A second of a gliding tone, which noise suppression lets through, and one of silence."""
    tone = (12_000 * math.sin(math.tau * (200 + 150 * n / rate) * n / rate) for n in range(rate))
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"<{rate}h", *map(int, tone)) + bytes(2 * rate))
