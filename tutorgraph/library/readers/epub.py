"""EPUB books, chapter by chapter in reading order."""

from collections.abc import Iterator
from functools import partial

from tutorgraph.library.readers.headings import Block, Heading, sections_by_heading
from tutorgraph.library.readers.limits import check_length
from tutorgraph.library.readers.package import Element, Package, attribute, find, resolved
from tutorgraph.library.readers.pictures import Transcriber
from tutorgraph.library.readers.reading import Reading, Source, Unread, UnreadableError
from tutorgraph.library.readers.webpage import html_blocks, parse_html

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Source) -> Reading:
    package = Package(source)
    container = package.xml("META-INF/container.xml")
    part = attribute(find(container, "rootfiles/rootfile"), "full-path")
    book = package.xml(part)
    files = {item.get("id"): resolved(part, item.get("href", "")) for item in book.iter("{*}item")}
    spine = (files.get(entry.get("idref")) for entry in book.iter("{*}itemref"))
    chapters = list(dict.fromkeys(filter(None, spine)))
    if _encrypted(package).intersection(chapters):
        raise UnreadableError("is locked by DRM: use a copy without it")
    titles = dict(reversed(list(_contents(package, part, book))))
    transcriber = Transcriber(source.see)
    blocks: list[Block] = []
    length = 0
    for chapter in chapters:
        if chapter not in package:
            transcriber.unread.append(Unread(chapter, "is missing from the book"))
            continue
        title = titles.get(chapter, "")
        picture = partial(_picture, package, transcriber, chapter, title)
        found = html_blocks(parse_html(package.read(chapter)), picture)
        length += sum(len(str(block)) for block in found)
        check_length(length)
        # Many books set their chapter titles as styled paragraphs.
        has_heading = any(isinstance(block, Heading) for block in found)
        blocks += found if has_heading or not found else [Heading(1, title), *found]
    title = book.findtext(".//{*}title", "")
    return Reading("epub", title, sections_by_heading(blocks), tuple(transcriber.unread))


def _encrypted(package: Package) -> set[str]:
    """Books without DRM list their obfuscated fonts here too."""
    listed = package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
    return {resolved("", reference.get("URI", "")) for reference in listed}


def _contents(package: Package, part: str, book: Element) -> Iterator[tuple[str, str]]:
    """Each file that the table of contents links to, with its title there."""
    for item in book.iter("{*}item"):
        listing = resolved(part, item.get("href", ""))
        is_ncx = listing.endswith(".ncx")
        if listing in package and (is_ncx or "nav" in item.get("properties", "").split()):
            page = parse_html(package.read(listing))  # lenient: a broken one must not lose the book
            for entry in page.iter("navpoint" if is_ncx else "a"):
                link = entry.get("href") or attribute(entry.find(".//content"), "src")
                title = entry.findtext(".//text", "") if is_ncx else "".join(entry.itertext())
                yield resolved(listing, link.partition("#")[0]), title.strip()


def _picture(
    package: Package, transcriber: Transcriber, chapter: str, title: str, link: str
) -> str:
    part = resolved(chapter, link)
    wanted = transcriber.can_see and part in package
    return transcriber.embedded(title, package.read(part)) if wanted else ""
