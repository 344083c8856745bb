"""The XML parts of a zipped document, and the links between them."""

import posixpath
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from tutorgraph.library.readers.archive import open_zip
from tutorgraph.library.readers.limits import check_part
from tutorgraph.library.readers.reading import Source

Element = etree._Element


def tag(element: Element) -> str:
    """Without its namespace, which differs between strict and transitional Office files."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str:
    """In any namespace; the last, since a slide's `r:id` follows an `id` of another meaning."""
    items = element.items() if element is not None else []
    found = sorted((key, value) for key, value in items if key.rpartition("}")[2] == name)
    return found[-1][1] if found else ""


def find(element: Element | None, path: str) -> Element | None:
    """The element at a path of tags such as "pPr/numPr"."""
    return None if element is None else element.find("{*}" + path.replace("/", "/{*}"))


def value(element: Element | None, path: str) -> str:
    return attribute(find(element, path), "val")


def resolved(part: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")


@dataclass(frozen=True)
class Link:
    kind: str
    part: str


class Package:
    def __init__(self, source: Source) -> None:
        self._archive = open_zip(source.name, source.content)
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def read(self, part: str) -> bytes:
        return self._archive.read(self._names[part.lower()])

    def xml(self, part: str) -> Element:
        check_part(self._archive.getinfo(self._names[part.lower()]).file_size)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
        return etree.fromstring(self.read(part).lstrip(), parser)

    def links(self, part: str) -> dict[str, Link]:
        """An Office part's relationships to others in the package, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", ""): Link(link.get("Type", "").rpartition("/")[2], target)
            for link in (self.xml(listing) if listing in self else ())
            if (target := resolved(part, link.get("Target", ""))) in self
        }

    def linked(self, part: str, kind: str) -> str | None:
        return next((link.part for link in self.links(part).values() if link.kind == kind), None)
