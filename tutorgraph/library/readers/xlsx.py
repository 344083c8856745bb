"""Excel workbooks: one section for each visible sheet."""

import re
import warnings
from datetime import datetime, time
from io import BytesIO
from itertools import islice

from openpyxl import load_workbook

from tutorgraph.library.readers.archive import open_zip
from tutorgraph.library.readers.limits import check_length, check_part
from tutorgraph.library.readers.reading import Reading, Section, Source
from tutorgraph.library.readers.tables import markdown_table

_LAST_ROW = 1_048_576  # Excel's; openpyxl yields an empty row for each that a file skips
_PADDED = re.compile(r"00+")

# It warns of styles and extensions that it would lose in saving.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_xlsx(source: Source) -> Reading:
    archive = open_zip(source.name, source.content)
    for part in archive.infolist():
        if part.filename.endswith((".xml", ".rels")):
            check_part(part.file_size)
            archive.read(part)  # openpyxl opens the zip itself, and trusts the declared size
    workbook = load_workbook(
        BytesIO(source.content), read_only=True, data_only=True, keep_links=False
    )
    sections: list[Section] = []
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # many writers state them wrong
            table = markdown_table(
                [_shown(cell.value, cell.number_format) for cell in row]
                for row in islice(sheet.iter_rows(), _LAST_ROW)
            )
            sections.append(Section(sheet.title, table, (sheet.title,)))
            check_length(sum(len(section.text) for section in sections))
    return Reading("xlsx", "", sections)


def _shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if number_format.endswith("%"):
            return f"{value * 100:.12g}%"
        case int() if _PADDED.fullmatch(number_format):
            return str(value).zfill(len(number_format))
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)
