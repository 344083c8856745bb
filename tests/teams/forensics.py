"""Search stored data for a word, through compression, archives and the search index's hashes."""

import io
import sqlite3
import struct
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard
from sqlalchemy import MetaData, select, text

from tutorgraph.context.terms import terms
from tutorgraph.library.search.indexing import term_ids
from tutorgraph.store.compression import decompress
from tutorgraph.store.failures import CorruptError

_SQLITE_HEADER = b"SQLite format 3\0"
_FRAGMENT_SIZE = 16
# Closing a database file in this process would drop the locks of its SQLite connections.
_ZIP_DIRECTORY = """if True:
    import contextlib, pathlib, sys, zipfile
    with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
        for path in filter(pathlib.Path.is_file, pathlib.Path(sys.argv[1]).rglob("*")):
            with contextlib.suppress(FileNotFoundError):
                archive.writestr(str(path.relative_to(sys.argv[1])), path.read_bytes())"""


def read_files(directory):
    command = [sys.executable, "-I", "-S", "-c", _ZIP_DIRECTORY, directory]
    with zipfile.ZipFile(io.BytesIO(subprocess.check_output(command))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def read_cells(engine):
    """Every value of every table, as stored. On Postgres, that includes the checkpoints."""
    with engine.connect() as db:
        tables = MetaData()
        tables.reflect(db)
        return [
            (f"{table.name}.{column}", to_bytes(value))
            for table in tables.tables.values()
            for row in db.execute(select(text("*")).select_from(table)).mappings()
            for column, value in row.items()
            if value
        ]


def to_bytes(value):
    return value if isinstance(value, bytes) else str(value).encode()


def unpack(name, content):
    """Yield `content`, and whatever it holds as a zip, a SQLite file or a Zstandard frame."""
    yield name, name.encode()
    yield name, content
    if content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from unpack(f"{name}!{member}", archive.read(member))
    elif content.startswith(zstandard.FRAME_HEADER):
        try:
            yield name, decompress(content).encode()
        except CorruptError:  # a binary frame, as in an Anki package
            yield from unpack(name, zstandard.ZstdDecompressor().stream_reader(content).read())
    elif content.startswith(_SQLITE_HEADER) and "!" in name:
        for value in _read_binary_values(content):
            yield from unpack(name, value)


def _read_binary_values(database):
    with TemporaryDirectory() as directory:
        (path := Path(directory, "copy.db")).write_bytes(database)
        with closing(sqlite3.connect(path)) as db:
            names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            rows = [row for (name,) in names for row in db.execute(f'SELECT * FROM "{name}"')]
    return [value for row in rows for value in row if isinstance(value, bytes)]


def find_word(word, named_contents):
    """The names of those that hold `word`."""
    return {
        name
        for outer_name, outer_content in named_contents
        for name, content in unpack(outer_name, outer_content)
        if word.encode() in content.lower() or _find_term(word, name, content) >= 0
    }


def _find_term(word, name, content):
    if name != "passages.terms":
        return -1
    hashes = term_ids(terms(word))
    return content.find(struct.pack(f"<{len(hashes)}I", *hashes))


def collect_fragments(word, cells):
    """Pieces of the compressed or hashed values that hold `word`.

    Once such a row is deleted, these find what is left of it in free pages and the WAL.
    """
    fragments = set()
    for name, value in cells:
        if (offset := _find_term(word, name, value)) >= 0:
            fragments.add(value[max(0, offset - 4) : offset + 8].ljust(8, b"\1"))
        elif value.startswith(zstandard.FRAME_HEADER) and word in decompress(value).lower():
            offsets = range(0, len(value) - _FRAGMENT_SIZE, _FRAGMENT_SIZE)
            fragments.update(value[offset : offset + _FRAGMENT_SIZE] for offset in offsets)
    return fragments


class Snapshot:
    """Everything that `store` and `home` hold at one moment."""

    def __init__(self, store, home):
        self.cells = read_cells(store.engine)
        self.files = read_files(home)
        if store.engine.name == "postgresql":
            self.files |= {key: store.blobs.get(key) for key in store.blobs.under("")}

    def find(self, word, before=None):
        """Where `word` is. With an earlier snapshot, also where its encoded forms have remains."""
        locations = find_word(word, [*self.cells, *self.files.items()])
        live_values = b"".join(value for _, value in self.cells)
        for fragment in collect_fragments(word, before.cells) if before else ():
            if fragment not in live_values:  # other frames can start with the same bytes
                locations |= {f"{n} (encoded)" for n, c in self.files.items() if fragment in c}
        return locations
