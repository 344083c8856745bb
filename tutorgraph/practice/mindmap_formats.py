"""A mind map in the formats that other tools open."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tutorgraph.study.skills.mindmap import Node
from tutorgraph.text import rule

_NOT_IN_XML = rule(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MERMAID_SYNTAX = rule(r"[\"#&<>`%\\]")


def as_mermaid(topic: str, branches: Sequence[Node]) -> str:
    nodes = [(-1, topic), *(node for branch in branches for node in branch.walk())]
    lines = (
        f'{"  " * (depth + 2)}n{number}["{_mermaid_text(label)}"]\n'
        for number, (depth, label) in enumerate(nodes)
    )
    return f"mindmap\n{''.join(lines)}"


def _mermaid_text(label: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda sign: f"#{ord(sign[0])};", " ".join(label.split()))


def as_opml(topic: str, branches: Sequence[Node]) -> str:
    def add(parent: Element, label: str, children: Sequence[Node]) -> None:
        outline = SubElement(parent, "outline", text=_NOT_IN_XML.sub("", label))
        for child in children:
            add(outline, child.label, child.children)

    opml = Element("opml", version="2.0")
    SubElement(SubElement(opml, "head"), "title").text = _NOT_IN_XML.sub("", topic)
    add(SubElement(opml, "body"), topic, branches)
    indent(opml)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(opml, encoding="unicode")}\n'
