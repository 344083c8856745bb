"""What Word and PowerPoint share: alternative content, charts and SmartArt."""

from tutorgraph.library.readers.package import Element, Link, Package, attribute, find, tag
from tutorgraph.library.readers.tables import markdown_table

_MOST_POINTS = 1000


def chosen(alternatives: Element) -> Element:
    """Office stores newer content twice, the second time as a fallback for old versions."""
    return alternatives[0] if len(alternatives) else alternatives.makeelement("empty")


def graphic_text(node: Element, package: Package, links: dict[str, Link]) -> str:
    """The words of a chart or a SmartArt diagram, which are kept in a part of their own."""
    link = links.get(attribute(node, "id" if tag(node) == "chart" else "dm"))
    if link is None:
        return ""
    part = package.xml(link.part)
    lines = ("".join(run.text or "" for run in p.iter("{*}t")) for p in part.iter("{*}p"))
    series = list(part.iter("{*}ser"))
    rows = [[" ".join(_points(each, "tx")), *_points(each, "val")] for each in series]
    table = markdown_table([["", *_points(series[0], "cat")], *rows]) if series else ""
    return "\n\n".join(filter(None, [*lines, table]))


def _points(series: Element, axis: str) -> list[str]:
    data = find(series, axis)
    points = () if data is None else data.iter("{*}pt")
    by_index = {int(point.get("idx", 0)): point.findtext("{*}v", "") for point in points}
    count = min(max(by_index, default=-1) + 1, _MOST_POINTS)
    return [by_index.get(index, "") for index in range(count)]
