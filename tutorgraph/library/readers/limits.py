"""How much one file may ask of the machine."""

from dataclasses import dataclass

from tutorgraph.library.readers.reading import UnreadableError

MEGABYTE = 1_000_000
GIGABYTE = 1000 * MEGABYTE

MAX_BYTES = 200 * MEGABYTE
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 5_000
MAX_MARKDOWN_LINES = 200_000
MAX_CELLS = 5_000_000
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_PART_BYTES = 50 * MEGABYTE
"""One part of an archive, or one text file. Parsed, it takes many times its size in memory."""
MAX_PARTS = 50_000
MAX_PIXELS = 120_000_000
LONGEST_SIDE = 2000
"""Of a picture as it is transcribed. A long screenshot may be longer, within the same area."""
LONGEST_SCREENSHOT = 8000
MAX_PICTURES_SEEN = 40
"""Each is a paid call to a vision model."""
MAX_PICTURES_RECOGNISED = 500
"""Each takes OCR a few seconds."""

WORKER_COUNT = 4
PICTURE_CPU_SECONDS = 120
"""For transcribing one picture. It does not count towards the file's time."""
PICTURE_MEMORY_BYTES = 2 * GIGABYTE
"""Added to the memory limit of a file once one of its pictures is transcribed."""


@dataclass(frozen=True)
class WorkerLimits:
    cpu_seconds: float
    memory_bytes: float


def get_worker_limits(file_size: int) -> WorkerLimits:
    """They grow with `file_size`, so that a small file can never cost much."""
    return WorkerLimits(
        cpu_seconds=min(10 + 60 * file_size / MEGABYTE, 600),
        memory_bytes=min(GIGABYTE + 100 * file_size, 3 * GIGABYTE),
    )


class TooManyPixelsError(UnreadableError):
    def __init__(self) -> None:
        super().__init__(
            f"has a picture of over {MAX_PIXELS // 1_000_000} megapixels: scale it down"
        )


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"holds over {MAX_CHARACTERS:,} characters: split it")


def check_expansion(characters: int, file_size: int) -> None:
    """Text is indexed outside the worker, so a small file must not yield a great deal of it."""
    if characters > (limit := 5_000_000 + 50 * file_size):
        raise UnreadableError(f"holds over {limit:,} characters: split it")


def check_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise UnreadableError(f"has {pages:,} pages, over the limit of {MAX_PAGES:,}: split it")


def check_lines(lines: int) -> None:
    if lines > MAX_MARKDOWN_LINES:
        raise UnreadableError(f"has over {MAX_MARKDOWN_LINES:,} lines: split it")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooManyPixelsError


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise UnreadableError(f"has a table of over {MAX_CELLS:,} cells: split it")


def check_part(size: int) -> None:
    if size > MAX_PART_BYTES:
        raise UnreadableError(f"holds over {MAX_PART_BYTES // MEGABYTE} MB of text: split it")
