"""Opening a zip file that may be a bomb."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tutorgraph.errors import InputError
from tutorgraph.library.readers.limits import MAX_PARTS, MAX_UNPACKED_BYTES, MEGABYTE
from tutorgraph.library.readers.reading import CORRUPT

_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_ENCRYPTED = 0x1
_DIRECTORY_ENTRY = b"PK\x01\x02"


class _GuardedZip(ZipFile):
    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(BytesIO(content))
        self._name = name
        self._unpacked = 0

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        """Unpack no more than the part declares, which `ZipFile.read` checks only afterwards."""
        part = name if isinstance(name, ZipInfo) else self.getinfo(name)
        self._unpacked += part.file_size  # a document can refer to one part many times
        _check_unpacked(self._name, self._unpacked)
        try:
            with self.open(part) as stream:
                return stream.read(part.file_size)
        except _DAMAGE:
            raise InputError(f"{self._name} {CORRUPT}") from None


def open_zip(name: str, content: bytes) -> ZipFile:
    """The archive, if it unpacks within the limits. Its `read` raises InputError on damage."""
    if content.count(_DIRECTORY_ENTRY) > MAX_PARTS:
        raise InputError(f"{name} holds more than {MAX_PARTS:,} files: split it")
    try:
        archive = _GuardedZip(name, content)
    except _DAMAGE:
        raise InputError(f"{name} {CORRUPT}") from None
    parts = archive.infolist()
    _check_unpacked(name, sum(part.file_size for part in parts))
    if any(part.flag_bits & _ENCRYPTED for part in parts):
        raise InputError(f"{name} is encrypted: save a copy without the password")
    # The other methods cannot be made to stop at a size.
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise InputError(f"{name} is packed in an unsupported way: save it again")
    return archive


def _check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB: split it")
