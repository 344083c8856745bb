"""PowerPoint, from its XML: python-pptx leaves out every shape that holds an equation."""

from collections.abc import Iterator

from tutorgraph.library.readers.equations import from_omml
from tutorgraph.library.readers.limits import check_pages
from tutorgraph.library.readers.office import chosen, graphic_text
from tutorgraph.library.readers.package import Element, Package, attribute, find, tag
from tutorgraph.library.readers.pictures import Transcriber
from tutorgraph.library.readers.reading import CORRUPT, Reading, Section, Source, UnreadableError
from tutorgraph.library.readers.superscripts import lowered, raised
from tutorgraph.library.readers.tables import markdown_table

_TITLES = ("title", "ctrTitle")
_RUNNING = ("sldNum", "ftr", "hdr", "dt")


def read_pptx(source: Source) -> Reading:
    package = Package(source)
    part = package.linked("", "officeDocument")
    presentation = package.xml(part) if part else None
    if part is None or presentation is None or tag(presentation) != "presentation":
        raise UnreadableError(CORRUPT)
    links = package.links(part)
    slides = presentation.findall("{*}sldIdLst/{*}sldId")
    check_pages(len(slides))
    transcriber = Transcriber(source.see)
    sections = [
        _slide(package, links[attribute(slide, "id")].part, f"slide {number}", transcriber)
        for number, slide in enumerate(slides, 1)
    ]
    return Reading("pptx", "", sections, tuple(transcriber.unread))


def _slide(package: Package, part: str, place: str, transcriber: Transcriber) -> Section:
    links = package.links(part)
    shapes = list(_shapes(package.xml(part)))
    heading = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    title = "" if heading is None else " ".join(_text(heading).split())
    texts = [
        graphic_text(shape, package, links) if tag(shape) in ("chart", "relIds") else _text(shape)
        for shape in shapes
        if shape is not heading
    ]
    alone = not title and not any(texts)
    texts += [
        transcriber.embedded(place, package.read(link.part), alone=alone)
        for shape in shapes
        if tag(shape) == "pic"
        and (alone or transcriber.can_see)
        and (link := links.get(attribute(find(shape, "blipFill/blip"), "embed")))
    ]
    if notes := package.linked(part, "notesSlide"):
        said = "\n".join(filter(None, map(_text, _shapes(package.xml(notes)))))
        texts.append(said and f"Notes: {said}")
    text = "\n\n".join(filter(None, [title and f"# {title}", *texts]))
    return Section(place, text, (title,) if title else ())


def _shapes(parent: Element) -> Iterator[Element]:
    """In the order in which a screen reader takes them, with groups opened."""
    for node in parent:
        if tag(node) not in ("sp", "tbl", "pic", "chart", "relIds"):
            yield from _shapes(chosen(node) if tag(node) == "AlternateContent" else node)
        elif _role(node) not in _RUNNING:
            yield node


def _role(shape: Element) -> str:
    return attribute(find(shape, "nvSpPr/nvPr/ph"), "type")


def _text(shape: Element) -> str:
    if tag(shape) == "tbl":
        return markdown_table(_rows(shape))
    return "\n".join(
        "  " * min(int(attribute(find(paragraph, "pPr"), "lvl") or 0), 8) + line
        for paragraph in shape.iterfind("{*}txBody/{*}p")
        if (line := _inline(paragraph).rstrip())
    )


def _rows(table: Element) -> Iterator[list[str]]:
    above: dict[int, str] = {}
    for row in table.iterchildren("{*}tr"):
        above = {
            at: above.get(at, "") if cell.get("vMerge") in ("1", "true") else _text(cell)
            for at, cell in enumerate(row.iterchildren("{*}tc"))
        }
        yield list(above.values())


def _inline(node: Element) -> str:
    match tag(node):
        case "t":
            return node.text or ""
        case "br":
            return "\n"
        case "oMath":
            return from_omml(node)
        case "AlternateContent":
            return _inline(chosen(node))
    text = "".join(map(_inline, node))
    shift = attribute(find(node, "rPr"), "baseline").rstrip("%")
    if not shift.strip("-0"):
        return text
    return lowered(text) if shift.startswith("-") else raised(text)
