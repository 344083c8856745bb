"""The owner's records, language and time zone, as every command needs them."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Self

from tutorgraph.cli.display.page import Page
from tutorgraph.cli.output import printable_line, tell
from tutorgraph.errors import InputError
from tutorgraph.material import now
from tutorgraph.prompts import say
from tutorgraph.prompts.errors import translated
from tutorgraph.services import Services
from tutorgraph.settings import load_settings
from tutorgraph.store import continuing, sessions
from tutorgraph.store.database import OWNER, Records
from tutorgraph.study.messages.reply_language import get_interface_language
from tutorgraph.text import Language

_TRADITIONAL = ("zh_tw", "zh_hk", "zh_mo", "zh_hant")


class Desk:
    """It loads neither LangGraph nor a model's provider."""

    def __init__(self, *, plain: bool = False) -> None:
        self.services = Services(load_settings())
        self.page = Page(plain=plain)
        with self.read() as records:
            profile, latest = sessions.profile(records), sessions.newest(records, 1)
        self.zone = self.services.zone(profile)
        spoken = latest[0].focus.language if latest else None
        self.language: Language = (
            get_interface_language(profile.language) or spoken or _locale_language()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.services.close()

    def read(self) -> AbstractContextManager[Records]:
        return self.services.store.read(OWNER)

    def write(self) -> AbstractContextManager[Records]:
        return self.services.store.write(OWNER)

    def continued(self, current: str | None = None) -> str:
        with self.write() as records:
            return continuing.continued(records, now(), current)

    def say(self, phrase: str, /, **values: object) -> str:
        return say(self.language, f"terminal.{phrase}", **values)

    def complain(self, error: str) -> None:
        tell(printable_line(translated(self.language, error)))

    def when(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M}"

    def listing(self, things: str, rows: Sequence[Sequence[object]]) -> None:
        """A table under the phrase `<things>_heads`, or else the phrase `no_<things>`."""
        if rows:
            self.page.table(self.say(f"{things}_heads").split("|"), rows)
        else:
            self.page.aside(self.say(f"no_{things}"))


def checked_session(name: str) -> str:
    """An empty id, as from an unset shell variable, must not fall back on some other session."""
    if not name.strip():
        raise InputError("The id after --session is empty.")
    return name


def _locale_language() -> Language:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    locale = next(filter(None, names), "").lower().replace("-", "_")
    if locale.startswith(_TRADITIONAL):
        return "zh-Hant"
    return "zh" if locale.startswith("zh") else "en"
