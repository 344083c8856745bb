"""One turn, for scripts."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from tutorgraph.cli.desk import Desk, checked_session
from tutorgraph.cli.ending import leave_at_once, settle
from tutorgraph.cli.failures import FAILED, INTERRUPTED
from tutorgraph.cli.output import write_json
from tutorgraph.errors import InputError
from tutorgraph.library.readers.decoding import decode

_MOST_BYTES = 4_000_004
"""More than the longest message can take, so that an endless pipe is refused and not read."""


def ask_once(
    text: str, session: str | None, *, as_json: bool, deep: bool, web: bool, attach: Sequence[Path]
) -> NoReturn:
    message = decode(sys.stdin.buffer.read(_MOST_BYTES)) if text == "-" else text
    if not message.strip() and not attach:
        raise InputError('There is no text to send. Try: tutor ask "Explain osmosis"')
    from tutorgraph.cli.turns import Turns

    with Desk() as desk:
        session = desk.continued() if session is None else checked_session(session)
        answer = Turns(desk).take(
            message, session, deep=deep, web=web, attach=attach, silent=as_json
        )
        if as_json and answer.output:
            beside = {name: value for name, value in answer.output.items() if name != "messages"}
            write_json({"reply": answer.reply, "session": session, **beside})
        if not answer.stopped:
            settle(desk.services)
    if answer.stopped:
        leave_at_once(INTERRUPTED)
    sys.exit(FAILED if answer.failed else 0)
