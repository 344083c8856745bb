"""Writing to the terminal or a pipe. Results go to stdout, and all else to stderr."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def printable(text: str) -> str:
    """Text that cannot command a terminal: an escape character is shown as ␛."""
    return _CONTROL.sub(_picture, text.replace("\r\n", "\n"))


def _picture(control: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(control[0])) if control[0] < " " else "\ufffd"


def printable_line(text: str) -> str:
    return printable(" ".join(text.split()))


def write(text: str = "") -> None:
    print(printable(text), flush=True)


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def write_json(value: object) -> None:
    import json

    text = json.dumps(value, ensure_ascii=False, default=_as_json)
    write(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def _as_json(value: object) -> object:
    from datetime import date

    return value.isoformat() if isinstance(value, date) else vars(value)
