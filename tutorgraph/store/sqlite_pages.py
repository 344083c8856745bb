"""Find and zero stale bytes in the unallocated region of a SQLite file's B-tree pages.

The layout is in sqlite.org/fileformat2.html, section 1.6. `scrubbing` runs this as a script, since
closing a descriptor on the file drops the POSIX locks of every SQLite connection in the process.

    sqlite_pages.py PATH PAGE_SIZE            print the offset of each page with stale bytes
    sqlite_pages.py PATH PAGE_SIZE OFFSET...  zero those bytes, while the caller keeps writers out
"""

import os
import sys
from io import FileIO

_HEADER_SIZE_BY_PAGE_TYPE = {2: 12, 5: 12, 10: 8, 13: 8}


def find_stale_region(file: FileIO, offset: int, page_size: int) -> range | None:
    """Return the file offsets of the page's unallocated region, unless it is all zeros."""
    file.seek(offset)
    page = file.read(page_size)
    if len(page) < page_size or (header_size := _HEADER_SIZE_BY_PAGE_TYPE.get(page[0])) is None:
        return None
    start = header_size + 2 * int.from_bytes(page[3:5])
    end = min(int.from_bytes(page[5:7]) or 65536, page_size)
    return range(offset + start, offset + end) if page.count(0, start, end) < end - start else None


def main(path: str, page_size: int, *offsets: int) -> None:
    with FileIO(path, "r+") as file:
        if not offsets:  # page 1 holds only the schema
            every_page = range(page_size, file.seek(0, os.SEEK_END), page_size)
            print(*(at for at in every_page if find_stale_region(file, at, page_size)))
            return
        for offset in offsets:
            if region := find_stale_region(file, offset, page_size):
                file.seek(region.start)
                file.write(bytes(len(region)))
        os.fsync(file.fileno())


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
