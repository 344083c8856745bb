"""Word documents, from their XML: python-docx leaves out equations, text boxes and footnotes."""

from collections.abc import Iterator

from tutorgraph.library.readers.docx_styles import Styles
from tutorgraph.library.readers.equations import from_omml
from tutorgraph.library.readers.headings import CHAPTER, Block, Heading, sections_by_heading
from tutorgraph.library.readers.office import chosen, graphic_text
from tutorgraph.library.readers.package import Element, Package, attribute, find, tag, value
from tutorgraph.library.readers.pictures import Transcriber
from tutorgraph.library.readers.reading import CORRUPT, Reading, Source, Unread, UnreadableError
from tutorgraph.library.readers.superscripts import lowered, raised
from tutorgraph.library.readers.tables import WIDEST_SPAN, markdown_table

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = str.maketrans(
    bytes([*range(0x41, 0x7B), *range(0xA2, 0xBD)]).decode("latin-1"),
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
)
_NOT_SHOWN = frozenset(["del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "instrText"])


def read_docx(source: Source) -> Reading:
    package = Package(source)
    part = package.linked("", "officeDocument")
    body = find(package.xml(part), "body") if part else None
    if part is None or body is None:
        raise UnreadableError(CORRUPT)
    transcriber = Transcriber(source.see)
    sections = sections_by_heading(_Document(package, part, body, transcriber).blocks(body))
    return Reading("docx", "", sections, tuple(transcriber.unread))


class _Document:
    def __init__(
        self, package: Package, part: str, body: Element, transcriber: Transcriber
    ) -> None:
        self._package = package
        self._links = package.links(part)
        self._transcriber = transcriber
        self._only_pictures = not any((run.text or "").strip() for run in body.iter("{*}t"))
        self._heading = ""
        parts = {
            kind: package.xml(linked)
            for kind in ("styles", "numbering", "footnotes", "endnotes")
            if (linked := package.linked(part, kind))
        }
        self._styles = Styles(parts.get("styles"), parts.get("numbering"))
        self._notes = {
            (f"{tag(note)}Reference", attribute(note, "id")): note
            for kind in ("footnotes", "endnotes")
            for note in parts.get(kind, ())
        }
        self._notes_cited = 0

    def blocks(self, container: Element) -> Iterator[Block]:
        for node in container:
            match tag(node):
                case "p":
                    yield from self._paragraph(node)
                case "tbl":
                    yield markdown_table(self._rows(node))
                case "AlternateContent":
                    yield from self.blocks(chosen(node))
                case "oMathPara" | "oMath":
                    yield self._inline(node, [])
                case name if name not in _NOT_SHOWN:
                    yield from self.blocks(node)

    def _flat(self, container: Element) -> str:
        blocks = self.blocks(container)
        return " ".join(each if isinstance(each, str) else each.text for each in blocks).strip()

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        if self._styles.is_contents(paragraph):
            return
        asides: list[Block] = []
        text = self._inline(paragraph, asides).rstrip()
        label = self._styles.next_label(paragraph)
        level = self._styles.heading_level(paragraph) or (1 if CHAPTER.fullmatch(text) else 0)
        if text and level:
            self._heading = " ".join(f"{label}{text}".split())
            yield Heading(level, self._heading)
        elif text:
            yield label + text
        yield from asides

    def _inline(self, node: Element, asides: list[Block]) -> str:
        """The text on the line. What hangs off it, such as a footnote, is added to `asides`."""
        name = tag(node)
        if name == "t":
            return node.text or ""
        if name in _NOT_SHOWN or name in _CHARACTERS:
            return _CHARACTERS.get(name, "")
        if name == "sym" and attribute(node, "font") == "Symbol":
            return _symbols(chr(int(attribute(node, "char"), 16)))
        if name == "oMath":
            return from_omml(node)
        if name == "AlternateContent":
            return self._inline(chosen(node), asides)
        if (note := self._notes.pop((name, attribute(node, "id")), None)) is not None:
            self._notes_cited += 1
            mark = f"[^{self._notes_cited}]"
            asides.append(f"{mark}: {self._flat(note)}")
            return mark
        if name in ("txbxContent", "blip", "imagedata", "chart", "relIds", "OLEObject"):
            asides.extend(self._floating(node))
            return ""
        text = (" " if name == "oMathPara" else "").join([self._inline(c, asides) for c in node])
        return _as_shown(node, text) if name == "r" else text

    def _floating(self, node: Element) -> Iterator[Block]:
        if tag(node) == "txbxContent":
            yield from self.blocks(node)
        elif tag(node) in ("chart", "relIds"):
            yield graphic_text(node, self._package, self._links)
        elif attribute(node, "ProgID").startswith("Equation"):
            where = f"an equation ({self._heading})" if self._heading else "an equation"
            cause = "is a MathType object: convert it in Word, or save the file as PDF"
            self._transcriber.unread.append(Unread(where, cause))
        elif link := self._links.pop(attribute(node, "embed") or attribute(node, "id"), None):
            stored = self._package.read(link.part)
            yield self._transcriber.embedded(self._heading, stored, alone=self._only_pictures)

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _within(table, "tr"):
            cells = [""] * min(int(value(row, "trPr/gridBefore") or 0), WIDEST_SPAN)
            for cell in _within(row, "tc"):
                merge = find(cell, "tcPr/vMerge")
                continues = merge is not None and attribute(merge, "val") != "restart"
                span = min(int(value(cell, "tcPr/gridSpan") or 1), WIDEST_SPAN)
                text = (
                    "".join(above[len(cells) : len(cells) + 1]) if continues else self._flat(cell)
                )
                cells += [text, *[""] * (span - 1)]
            yield cells
            above = cells


def _as_shown(run: Element, text: str) -> str:
    if attribute(find(run, "rPr/rFonts"), "ascii") == "Symbol" and find(run, "sym") is None:
        text = _symbols(text)
    shift = {"superscript": raised, "subscript": lowered}.get(value(run, "rPr/vertAlign"))
    return shift(text) if shift else text


def _symbols(text: str) -> str:
    """The Symbol font draws "m", and U+F06D, as μ. Misread, 5 μm would be 5 mm or 5 m."""
    codes = (code - 0xF000 if code >> 8 == 0xF0 else code for code in map(ord, text))
    return "".join(map(chr, codes)).translate(_SYMBOL_FONT)


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in parent:
        if tag(child) == name:
            yield child
        else:
            yield from _within(child, name)
