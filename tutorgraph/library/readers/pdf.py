"""PDF: the text layer where there is one, and a transcription where there is none."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from threading import Lock
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from tutorgraph.library.readers.headings import Block, Heading, Trail, cut_at_headings, names
from tutorgraph.library.readers.layout import (
    BREAK_HYPHEN,
    Paragraph,
    compounds_in,
    dehyphenated,
    paragraphs,
)
from tutorgraph.library.readers.limits import LONGEST_SIDE, check_length, check_pages, check_pixels
from tutorgraph.library.readers.pdf_glyphs import Glyphs
from tutorgraph.library.readers.pdf_headings import with_bookmarks, with_headings_by_size
from tutorgraph.library.readers.pdf_lines import PageText
from tutorgraph.library.readers.pdf_margins import Page, drop_running_lines
from tutorgraph.library.readers.pictures import Transcriber
from tutorgraph.library.readers.plain import markdown_blocks
from tutorgraph.library.readers.reading import (
    CORRUPT,
    PasswordError,
    Reading,
    Section,
    Source,
    Unread,
    UnreadableError,
)

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = Lock()  # it is not thread-safe, even for different documents
_STAMP = 100  # characters that a scanner or a library may print over a scan
_SHAPES = 10  # fewer make a rule or a background
_SCAN_SHARE = 0.5
_FIGURE_SHARE = 0.06
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(source: Source) -> Reading:
    transcriber = Transcriber(source.see)
    with _opened(source) as document:
        with _PDFIUM:
            count = len(document)
            check_pages(count)
            bookmarks = _bookmarks(document)
        pages = _text_layer(document, count, transcriber.unread)
        body = _body_height(pages)
        drop_running_lines(pages, body)
        scans = _transcribe_scans(document, pages, transcriber)
        printed = _paragraphs(pages)
        blocks = (
            [with_bookmarks(page, bookmarks[number]) for number, page in enumerate(printed)]
            if len(bookmarks) > 1
            else with_headings_by_size(printed, body)
        )
        has_pictures = source.see is not None and b"/Image" in source.content
        for number in range(count):
            if number in scans:
                blocks[number] += scans[number]
            elif has_pictures and pages[number].height:
                blocks[number] += _transcribe_figures(document, number, transcriber)
    has_text = any(scans.values()) or any(
        page.lines for number, page in enumerate(pages) if number not in scans
    )
    sections = list(_sections(blocks)) if has_text or not transcriber.unread else []
    return Reading("pdf", "", sections, tuple(transcriber.unread))


@contextmanager
def _opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        document = _unlocked(source)
    try:
        yield document
    finally:
        with _PDFIUM:
            document.close()


def _unlocked(source: Source) -> pdfium.PdfDocument:
    # A password given for a whole folder must not lock out a file that opens without one.
    for attempt in dict.fromkeys([None, source.password]):
        try:
            return pdfium.PdfDocument(source.content, password=attempt)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableError("is locked by DRM: use a copy without it") from None
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise UnreadableError(CORRUPT) from None
    if source.password:
        raise PasswordError(f"{source.name} does not open with that password: check --password")
    raise PasswordError(f"{source.name} needs a password: pass --password")


@contextmanager
def _page(document: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfPage]:
    with _PDFIUM, closing(document[number]) as page:
        yield page


def _place(number: int) -> str:
    return f"p. {number + 1}"


def _bookmarks(document: pdfium.PdfDocument) -> defaultdict[int, list[Heading]]:
    found = defaultdict(list)
    for bookmark in document.get_toc():
        target = bookmark.get_dest()
        number = target.get_index() if target else None
        if number is not None and (title := bookmark.get_title().strip()):
            found[number].append(Heading(bookmark.level + 1, title))
    return found


def _text_layer(document: pdfium.PdfDocument, count: int, unread: list[Unread]) -> list[Page]:
    pages = []
    length = 0
    for number in range(count):
        try:
            with _page(document, number) as page:
                _, bottom, _, top = page.get_bbox()
                glyphs = Glyphs(page)
                length += len(glyphs.text)
                check_length(length)
                pages.append(Page(PageText(glyphs, top).lines(), top - bottom))
        except pdfium.PdfiumError:
            pages.append(Page([], 0))
            unread.append(Unread(_place(number), CORRUPT))
    return pages


def _body_height(pages: list[Page]) -> float:
    """Not the commonest height, which may be that of tables and footnotes."""
    sample = (line for page in pages[:: len(pages) // 50 + 1] for line in page.lines)
    heights = sorted(line.height for line in sample for _ in line.text[::10])
    return heights[(len(heights) - 1) * 3 // 4] if heights else 0


def _paragraphs(pages: list[Page]) -> list[list[Paragraph]]:
    found = [paragraphs(page.lines) for page in pages]
    every = [paragraph for page in found for paragraph in page]
    if broken := [paragraph for paragraph in every if BREAK_HYPHEN in paragraph.text]:
        compounds = compounds_in(" ".join(paragraph.text for paragraph in every))
        for paragraph in broken:
            paragraph.text = dehyphenated(paragraph.text, compounds)
    return found


def _transcribe_scans(
    document: pdfium.PdfDocument, pages: list[Page], transcriber: Transcriber
) -> dict[int, list[Block]]:
    scans: dict[int, list[Block]] = {}
    for number, page in enumerate(pages):
        text = "".join([line.text for line in page.lines])[: 2 * _STAMP]
        garbled = len(_UNMAPPED.findall(text)) > len(text) / 2  # a font with no table
        if garbled:
            page.lines = []
        if garbled or (page.height and len(text) < _STAMP and _is_scan(document, number, text)):
            seen = transcriber.scan(_place(number), partial(_render, document, number))
            scans[number] = list(markdown_blocks(seen)) if seen else []
            page.lines = [] if seen else page.lines
    return scans


def _is_scan(document: pdfium.PdfDocument, number: int, text: str) -> bool:
    with _page(document, number) as page:
        if not text:  # letters may also be drawn as outlines, or by hand on a tablet
            shapes = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
            return any(_pictures(page)) or len(list(islice(shapes, _SHAPES))) == _SHAPES
        return sum(_share(picture, page) for picture in _pictures(page)) > _SCAN_SHARE


def _pictures(page: pdfium.PdfPage) -> Iterator[pdfium.PdfImage]:
    return (each for each in page.get_objects() if isinstance(each, pdfium.PdfImage))


def _share(picture: pdfium.PdfImage, page: pdfium.PdfPage) -> float:
    left, bottom, right, top = picture.get_bounds()
    return float((right - left) * (top - bottom) / math.prod(page.get_size()))


def _render(document: pdfium.PdfDocument, number: int) -> Image:
    with _page(document, number) as page:
        for picture in _pictures(page):
            check_pixels(*picture.get_px_size())
        return _copied(page.render(scale=LONGEST_SIDE / max(page.get_size())))


def _copied(bitmap: pdfium.PdfBitmap) -> Image:
    """Freed here, under the lock, and not whenever the garbage collector runs."""
    image: Image = bitmap.to_pil().copy()
    bitmap.close()
    return image


def _transcribe_figures(
    document: pdfium.PdfDocument, number: int, transcriber: Transcriber
) -> Iterator[str]:
    with _page(document, number) as page:
        figures = [
            (at, bytes(picture.get_data()))
            for at, picture in enumerate(_pictures(page))
            # One that fills the page is a background, or the scan behind a text layer.
            if _FIGURE_SHARE < _share(picture, page) < 0.9
        ]
    for at, stored in figures:
        if text := transcriber.figure(
            _place(number), stored, partial(_figure, document, number, at)
        ):
            yield text


def _figure(document: pdfium.PdfDocument, number: int, at: int) -> Image:
    with _page(document, number) as page:
        picture = list(_pictures(page))[at]
        check_pixels(*picture.get_px_size())
        return _copied(picture.get_bitmap(render=True))


def _sections(pages: list[list[Block]]) -> Iterator[Section]:
    path: Trail = ()
    for number, blocks in enumerate(pages):
        runs = cut_at_headings(blocks, path)
        yield from (Section(_place(number), text, names(above)) for above, text in runs)
        path = runs[-1][0] if runs else path
