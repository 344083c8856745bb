"""The commands that a learner types. Only the very start of a message can be one."""

import re
from dataclasses import dataclass
from typing import Literal

Name = Literal["geek", "evolution", "cancel", "exit"]

_NAMES: dict[str, Name] = {
    "geek": "geek",
    "evolve": "evolution",
    "cancel": "cancel",
    "取消": "cancel",
    "exit": "exit",
    "退出": "exit",
}
_COMMAND = re.compile(rf"[/／]({'|'.join(_NAMES)})(?![\w-]|[/.]\w)[\s:：,，]*", re.I | re.ASCII)


@dataclass(frozen=True)
class Command:
    name: Name
    task: str


def read_command(message: str) -> Command | None:
    found = _COMMAND.match(message)
    return Command(_NAMES[found[1].lower()], message[found.end() :].strip()) if found else None
