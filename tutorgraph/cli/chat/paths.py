"""Paths as they are typed into the chat: in quotes, bare, or escaped as when a file is dropped."""

import os
import re
from pathlib import Path

from tutorgraph.library.readers import SUFFIXES
from tutorgraph.text import storable

_QUOTED = re.compile(r"""(?:"([^"]+)"|'([^']+)'|“([^”]+)”)(.*)""", re.DOTALL)
_WORD_END = re.compile(r"(?<=\S)(?=\s|$)")
_FROM_THE_ROOT = re.compile(r"""["']?~?/""")
_LONGEST = 1000


def path_and_rest(text: str) -> tuple[Path, str]:
    """The longest start of the text that names a file. If none does, it is all one name."""
    if quoted := _QUOTED.match(text):
        return _at_home(quoted[1] or quoted[2] or quoted[3]), quoted[4].strip()
    for end in reversed([found.start() for found in _WORD_END.finditer(text[:_LONGEST])]):
        for name in (text[:end], re.sub(r"\\(.)", r"\1", text[:end])):
            if os.path.exists(path := _at_home(name)):  # noqa: PTH110 (False for too long a name)
                return path, text[end:].strip()
    return _at_home(text[:_LONGEST]), ""


def paths_in(text: str) -> list[Path]:
    paths = []
    while text:
        path, text = path_and_rest(text)
        paths.append(path)
    return paths


def were_dropped(line: str) -> bool:
    """Whether it is only full paths of documents. /etc/passwd may be the answer to a question."""
    return bool(_FROM_THE_ROOT.match(line)) and all(
        path.suffix.lower() in SUFFIXES and os.path.isfile(path)  # noqa: PTH113
        for path in paths_in(line)
    )


def _at_home(name: str) -> Path:
    return Path(os.path.expanduser(storable(name)))  # noqa: PTH111 (lets an unknown ~name be)
