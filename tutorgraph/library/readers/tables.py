"""Tables as Markdown rows, and CSV as a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from io import StringIO

from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.limits import check_cells, check_length
from tutorgraph.library.readers.reading import Reading, Section, Source, UnreadableError

WIDEST_SPAN = 64

_SEPARATORS = "\t;,|，"  # a tie goes to the one that is rarer inside a cell
_SAMPLE = 50_000
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def markdown_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """Empty rows and columns go. Rows of one cell above the header are titles, not the header."""
    filled: list[dict[int, str]] = []
    cells = characters = 0
    for row in rows:
        cells += len(row)
        characters += sum(map(len, row))
        check_cells(cells)
        check_length(characters)
        if texts := {at: " ".join(cell.split()) for at, cell in enumerate(row) if cell.strip()}:
            filled.append(texts)
    header = next((number for number, row in enumerate(filled) if len(row) > 1), len(filled))
    titles = "\n".join(text for row in filled[:header] for text in row.values())
    columns = sorted({at for row in filled[header:] for at in row})
    check_cells(len(columns) * len(filled))
    lines = [markdown_row(row.get(at, "") for at in columns) for row in filled[header:]]
    if lines:
        lines.insert(1, markdown_row("---" for _ in columns))
    return "\n\n".join(filter(None, [titles, "\n".join(lines)]))


def read_csv(source: Source) -> Reading:
    text = text_of(source.content)
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    try:
        table = markdown_table(_rows(text, separator))
    except csv.Error:
        raise UnreadableError("has a quote that is never closed, or a huge cell: fix it") from None
    return Reading("csv", "", [Section("", table)])


def _rows(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """Most rows of one width, then fewest quotes left over. `csv.Sniffer` fails on titles."""
    rows = list(_rows(text[:_SAMPLE], separator))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0), -sum(cell.count('"') for row in rows for cell in row)
