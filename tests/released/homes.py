"""Install the data that a release wrote."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASES = sorted(backup.parent for backup in Path(__file__).parent.glob("*/backup.zip"))


def install_home(release, home):
    shutil.copytree(release / "blobs", home / "blobs")
    for dump in release.glob("*.sql"):
        install_database(dump, home / f"{dump.stem}.db")


def install_database(dump, path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA synchronous=OFF")
        db.executescript(dump.read_text("utf-8"))
