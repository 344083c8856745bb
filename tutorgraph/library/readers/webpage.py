"""HTML, without what surrounds the content. Nothing that a page links to is fetched."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.equations import from_mathml
from tutorgraph.library.readers.headings import Block, Heading, sections_by_heading
from tutorgraph.library.readers.package import Element, tag
from tutorgraph.library.readers.reading import Reading, Source
from tutorgraph.library.readers.superscripts import lowered, raised
from tutorgraph.library.readers.tables import WIDEST_SPAN, markdown_table


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NOT_CONTENT = _names(
    "head title script style noscript template nav button select iframe svg dialog rt rp"
)
_NOT_CONTENT_ROLES = _names("navigation banner contentinfo search menu menubar dialog")
_NOT_CONTENT_CLASSES = _names(
    "nav navbar navigation navbox menu breadcrumb breadcrumbs toc noprint headerlink sr-only "
    "cookie-banner skip-link site-header site-footer katex-html mw-editsection mw-jump-link "
    "mw-portlet mw-indicators catlinks printfooter reference mw-cite-backlink mathjax_preview"
)
_PAGE_EDGES = _names("header footer sidebar")
_BLOCKS = _names(
    "p div section article main aside header footer blockquote figure figcaption ul ol li dl dt "
    "dd hr details summary address center form fieldset body table caption tr td th"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_SPACES = re.compile(r"[ \t\n]+")
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n[ \t]*(?=[\u3400-\u9fff])")
# XHTML may close any tag on itself, which to an HTML parser opens it for good.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>")
_TOO_DEEP = "ERR_RESOURCE_LIMIT"

Picture = Callable[[str], str]
"""The transcription of the picture at a link."""


def read_html(source: Source) -> Reading:
    page = parse_html(source.content)
    contents = page.xpath("//main[not(@hidden)] | //*[@role='main']")
    blocks = html_blocks(contents[0]) if contents else []
    sections = sections_by_heading(blocks) or sections_by_heading(html_blocks(page))
    return Reading("html", page.findtext("head/title", ""), sections)


def parse_html(content: bytes) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(_SELF_CLOSED.sub("", text_of(content)).encode() or b" ", parser)
    if any(error.type_name == _TOO_DEEP for error in parser.error_log):
        raise RecursionError  # the parser has dropped the rest of the page
    return etree.Element("html") if page is None else page


def html_blocks(root: Element, picture: Picture | None = None) -> list[Block]:
    """With `picture`, the page is a book's: its headers and sidebars are part of the text."""
    flow = _Flow(picture)
    flow.add_children(root)
    return flow.finish()


class _Flow:
    """Gathers inline text until a block element ends the paragraph."""

    def __init__(self, picture: Picture | None) -> None:
        self._picture = picture
        self._blocks: list[Block] = []
        self._inline: list[str] = []
        self._label = ""

    def finish(self) -> list[Block]:
        lines = (_SPACES.sub(" ", line).strip() for line in "".join(self._inline).split("\n"))
        if text := "\n".join(filter(None, lines)):
            self._blocks.append(self._label + text)
            self._label = ""
        self._inline = []
        return self._blocks

    def add_children(self, parent: Element) -> None:
        self._add_text(parent.text)
        start = parent.get("start", "")
        number = int(start[:9]) if start.isdecimal() else 1
        for node in parent:
            if tag(node) == "li":
                self.finish()
                self._label = f"{number}. " if tag(parent) == "ol" else "- "
                number += 1
            if (formula := _formula(node)) is not None:
                self._inline.append(formula)
            elif tag(node) and not _is_furniture(node, in_book=self._picture is not None):
                self._add(node)
            self._add_text(node.tail)

    def _add_text(self, text: str | None) -> None:
        if text:
            self._inline.append(_WRAP_IN_CHINESE.sub("", text).replace("\n", " "))

    def _add(self, node: Element) -> None:
        name = tag(node)
        if (block := self._whole_block(node)) is not None:
            self.finish().append(block)
        elif name in _BLOCKS:
            self.finish()
            self.add_children(node)
            self.finish()
            self._label = "" if name == "li" else self._label
        elif name == "br":
            self._inline.append("\n")
        elif name == "img":
            seen = self._picture(node.get("src", "")) if self._picture else ""
            self._add_text(f" {seen or node.get('alt', '')} ")
        elif name in ("sup", "sub"):
            self._add_text((raised if name == "sup" else lowered)(self._flat(node)))
        elif name == "code":
            self._add_text(f"`{self._flat(node)}`")
        else:
            self.add_children(node)

    def _whole_block(self, node: Element) -> Block | None:
        name = tag(node)
        if name in _HEADINGS:
            return Heading(_HEADINGS[name], self._flat(node))
        if name == "pre":
            for line_break in node.iter("br"):
                line_break.text = "\n"
            code = "".join(node.itertext()).strip("\n")
            return f"```\n{code}\n```" if code.strip() else ""
        # A table around other tables, headings or code only lays out the page.
        if name == "table" and next(node.iterdescendants("table", "pre", *_HEADINGS), None) is None:
            captions = [self._flat(caption) for caption in node.iterchildren("caption")]
            table = markdown_table(self._rows(node))
            return "\n\n".join([*captions, table]) if table else None
        return None

    def _flat(self, node: Element) -> str:
        blocks = html_blocks(node, self._picture)
        return " ".join(" ".join(b if isinstance(b, str) else b.text for b in blocks).split())

    def _rows(self, table: Element) -> Iterator[list[str]]:
        """A cell that spans rows is repeated in each, so that every row can be read alone."""
        spanning: dict[int, tuple[str, int]] = {}
        for number, row in enumerate(table.iter("tr")):
            spanning = {at: held for at, held in spanning.items() if held[1] > number}
            cells = {at: text for at, (text, _) in spanning.items()}
            column = 0
            for cell in row.iter("td", "th"):
                while column in cells:
                    column += 1
                cells[column] = self._flat(cell)
                spanning[column] = cells[column], number + _span(cell, "rowspan")
                column += min(_span(cell, "colspan"), WIDEST_SPAN)
            yield [cells.get(at, "") for at in range(max(cells, default=-1) + 1)]


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "")
    return max(int(span[:6]), 1) if span.isdecimal() else 1


def _formula(node: Element) -> str | None:
    """MathML, or MathJax's source. Wikipedia and KaTeX hide theirs beside a drawing of it."""
    if tag(node).rpartition(":")[2] == "math":
        return from_mathml(node)
    if tag(node) == "script" and node.get("type", "").startswith("math/tex"):
        return f"${' '.join((node.text or '').split())}$"
    if tag(node) == "mjx-container" or "mwe-math-element" in (node.get("class") or ""):
        return "".join(map(from_mathml, node.iter("math"))) or None
    return None


def _is_furniture(node: Element, *, in_book: bool) -> bool:
    name = tag(node)
    if (
        name in _NOT_CONTENT
        or node.get("hidden") in ("", "hidden")
        or _HIDDEN.search(node.get("style", ""))
    ):
        return True
    if in_book:
        return (
            "pagebreak" in node.get("epub:type", "") and not len(node) and len(node.text or "") < 9
        )
    labels = {name, *node.get("class", "").lower().split()}
    if name in ("div", "ul", "table"):  # elsewhere an id is often a heading's own words
        labels.add(node.get("id", "").lower())
    at_edge = labels & _PAGE_EDGES and next(node.iterancestors("article", "main"), None) is None
    suspect = at_edge or labels & _NOT_CONTENT_CLASSES or node.get("role") in _NOT_CONTENT_ROLES
    if not suspect or name == "body":
        return False
    return next(node.iterdescendants("h1", "main", "article"), None) is None
