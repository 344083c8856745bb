"""Write the revision that leads to today's tables.

python -m tutorgraph.store.migrations "add a column"
"""

import subprocess
import sys

from alembic import command
from sqlalchemy import create_engine

from tutorgraph.store.migrations import VERSIONS, configuration, revisions, upgrade


def write_revision(message: str) -> None:
    with create_engine("sqlite://").begin() as db:
        upgrade(db)
        number = f"{len(revisions()) + 1:04}"
        command.revision(configuration(db), message, autogenerate=True, rev_id=number)
    subprocess.run([sys.executable, "-m", "ruff", "format", VERSIONS], check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [message] if not message.startswith("-"):
            write_revision(message)
        case _:
            sys.exit(__doc__)
