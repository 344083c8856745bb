"""Ending the process when a turn has run."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tutorgraph.services import Services


def settle(services: Services) -> None:
    """Let digests and logs be written. They are picked up next time, so Ctrl-C may skip this."""
    with suppress(KeyboardInterrupt):
        services.upkeep.settle()


def leave_at_once(code: int) -> NoReturn:
    """After a stop, Python would wait for a download, or for the embedded model's last batch."""
    sys.stdout.flush()
    os._exit(code)
