"""Cards as rows of text: CSV and TSV as Anki, Quizlet and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from io import StringIO
from pathlib import PurePath

from tutorgraph.context.escaping import as_text, literal
from tutorgraph.errors import InputError
from tutorgraph.library.readers.decoding import text_of
from tutorgraph.library.readers.reading import UnreadableError
from tutorgraph.practice.anki.arrivals import (
    MAX_CARDS,
    Arrival,
    Arrivals,
    Gallery,
    check_count,
    id_for,
)
from tutorgraph.practice.anki.markup import to_markdown
from tutorgraph.practice.anki.notes import OCCLUSION, topic_for
from tutorgraph.store.cards import Entry
from tutorgraph.study.deck.cards import Flashcard, FlashcardKind, cloze_numbers, tidied
from tutorgraph.text import fingerprint, storable

MAX_COLUMNS = 1000

Row = tuple[int, list[str]]
"""Its line in the file, and its cells."""

_SIDES = ("front", "back")
_OWN_COLUMNS = [*_SIDES, "kind", "topic", "tags", "source", "quote", "guid"]
_HEADINGS = {
    heading: role
    for role, headings in {
        "front": "front|question|term|word|prompt|text|正面|问题|問題|题目|单词|词语|术语",
        "back": "back|answer|definition|meaning|translation|背面|反面|答案|释义|定义|意思",
        "kind": "kind|notetype|note type",
        "topic": "topic|deck|subject|category|主题|牌组",
        "tags": "tags|tag|标签|標籤",
        "source": "source|来源",
        "quote": "quote",
        "guid": "guid",
        "markdown": "markdown",
        "unused": "id|no|no.|#|序号",
    }.items()
    for heading in headings.split("|")
}
_FOR_THE_BACK = re.compile("extra|example|explanation|pinyin|reading|例句|拼音|音标|解析", re.I)
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "，": "，"}
_SETTING = re.compile(
    r'[ \t,;|"]*'
    r"(?:#(separator|html|tags|columns|notetype|deck|if matches|\w+ column) ?:|sep=)(.*)",
    re.IGNORECASE,
)
_HTML = re.compile(r"</(?:[biup]|div|span|su[bp]|em|strong|font|li)>|\S<br ?/?>\S|&nbsp;|<img src")
_FORMULA_START = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def write_table(entries: Iterable[Entry]) -> bytes:
    """A cell that a spreadsheet would run gets an apostrophe. The BOM tells Excel of UTF-8."""
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow([*_OWN_COLUMNS, "markdown"])
    for entry in entries:
        tags = " ".join(tag.replace(" ", "_") for tag in entry.flashcard.tags)
        values = vars(entry.flashcard) | {"tags": tags, "guid": entry.guid}
        plain = {side: shown for side in _SIDES if (shown := as_text(values[side])) is not None}
        cells = [plain.get(column, values[column]) for column in _OWN_COLUMNS]
        cells.append(" ".join(side for side in _SIDES if side not in plain))
        writer.writerow(f"'{cell}" if _FORMULA_START.match(cell) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")


def read_table(name: str, content: bytes) -> Arrivals:
    try:
        settings, text = _settings(text_of(content))
    except UnreadableError as cause:
        raise InputError(f"{name} {cause}") from None
    separator = _separator(text, settings)
    rows = _rows(name, text, separator)
    arrivals = Arrivals()
    roles, rows = _roles(rows, settings, separator, arrivals.left_out)
    table = _Table(PurePath(name).stem, settings, roles, Gallery(arrivals, lambda _source: None))
    for line, cells in rows:
        try:
            arrivals.flashcards.append(table.arrival(cells))
        except InputError as cause:
            arrivals.left_out.append(f"Line {line}: {cause}")
    if not arrivals.flashcards:
        raise InputError(
            f"{name} holds no cards: each row needs a front and a back, with a tab, a comma or a "
            "semicolon between them."
        )
    return arrivals


def _settings(text: str) -> tuple[dict[str, str], str]:
    """Anki's `#key:value` lines, and the text with those lines blank."""
    lines = text.split("\n", 30)
    settings = {}
    for number, line in enumerate(lines[:30]):
        if setting := _SETTING.fullmatch(line):
            value = setting[2].strip(' "')
            key = (setting[1] or "separator").lower()
            settings[key] = value.rstrip('\t,;|" ') or value[:1]  # a spreadsheet pads the row
            lines[number] = ""
    return settings, "\n".join(lines)


def _separator(text: str, settings: dict[str, str]) -> str:
    """The one that is declared, unless saving the file again has changed it."""
    sample = text[:50_000]
    declared = settings.get("separator", "")
    declared = (_SEPARATORS | {"space": " ", "colon": ":"}).get(declared.lower(), declared[:1])
    candidates = dict.fromkeys([declared.strip('"') or "\t", *_SEPARATORS.values()])
    split = {
        candidate: [row for row in csv.reader(StringIO(sample), delimiter=candidate) if row[1:]]
        for candidate in candidates
    }
    for candidate, rows in split.items():
        if rows and _is_header(rows[0]):
            return candidate
    most = max(map(len, split.values()))
    if len(split.get(declared, [])) > 0.9 * most:
        return declared
    if len(split["\t"]) > most / 2:  # text is full of commas, but seldom holds a tab
        return "\t"
    return max(split, key=lambda key: max(Counter(map(len, split[key])).values(), default=0))


def _rows(name: str, text: str, separator: str) -> list[Row]:
    pieces = text.strip().split(";", MAX_CARDS + 1)
    if "\n" not in text.strip() and all(separator in piece for piece in pieces if piece):
        text = "\n".join(pieces)  # Quizlet can put a semicolon between cards
    lines = StringIO(text)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    rows: list[Row] = []
    line = 1
    while (start := lines.tell()) < len(text):
        try:
            cells = next(reader)
        except csv.Error:  # Quizlet does not quote, so a quotation mark is only text
            lines.seek(start)
            cells = lines.readline().rstrip("\n").split(separator)
        check_count(name, len(cells), MAX_COLUMNS, "cells in a row")
        filled = [cell for cell in cells if cell.strip()]
        if filled and not (len(filled) == 1 and cells[0].startswith("#")):
            rows.append((line, _rejoined(cells, separator, text[start : lines.tell()])))
            check_count(name, len(rows), MAX_CARDS, "rows")
        line += text.count("\n", start, lines.tell())
    return rows


def _rejoined(cells: list[str], separator: str, source: str) -> list[str]:
    """Put right an unquoted "term,one thing, and another", or a quoted cell after a space."""
    if separator not in ",;" or len(cells) < 2:
        return cells
    if f'{separator} "' in source and cells[1].startswith(' "'):
        with suppress(csv.Error):
            return next(csv.reader([source], delimiter=separator, skipinitialspace=True))
    if cells[1].startswith(" "):
        return cells
    end = 2
    while '"' not in source and end < len(cells) and cells[end].startswith(" "):
        end += 1
    return [cells[0], separator.join(cells[1:end]), *cells[end:]]


def _roles(
    rows: list[Row], settings: dict[str, str], separator: str, left_out: list[str]
) -> tuple[dict[int, str], list[Row]]:
    """What each column holds, where the file says, and the rows below any title and header."""
    roles = {
        int(column) - 1: _HEADINGS.get(key.removesuffix(" column"), "unused")
        for key, column in settings.items()
        if key.endswith(" column") and column.isdecimal() and len(column) < 4
    }
    if "columns" in settings:
        return _named(settings["columns"].split(separator)) | roles, rows
    for position, (_, cells) in enumerate(rows[:10]):
        if _is_header(cells):
            roles = _named(cells) | roles
            for column, heading in enumerate(map(str.strip, cells)):
                if heading and column not in roles and not _FOR_THE_BACK.match(heading):
                    roles[column] = "unused"
                    left_out.append(
                        f"The column “{heading}”: call it “extra” to put it on the back."
                    )
            return roles, rows[position + 1 :]
        if sum(bool(cell.strip()) for cell in cells) > 1:
            break
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell.strip()}
    return dict.fromkeys(range(min(used, default=0)), "unused") | roles, rows


def _is_header(cells: list[str]) -> bool:
    return {"front", "back"} <= set(_named(cells).values())


def _named(headings: list[str]) -> dict[int, str]:
    columns: dict[str, int] = {}
    for column, heading in enumerate(headings):
        if role := _HEADINGS.get(heading.strip().casefold()):
            columns.setdefault(role, column)
    return {column: role for role, column in columns.items()}


class _Table:
    def __init__(
        self, file: str, settings: dict[str, str], roles: dict[int, str], gallery: Gallery
    ) -> None:
        self._file, self._settings, self._roles, self._gallery = file, settings, roles, gallery
        self._is_ours = set(roles.values()) >= set(_OWN_COLUMNS)
        self._usual_markup = "" if "markdown" in roles.values() else "front back"

    def arrival(self, cells: list[str]) -> Arrival:
        cells = [storable(cell).strip() for cell in cells]
        if self._is_ours:
            cells = [c.removeprefix("'") if _FORMULA_START.match(c) else c for c in cells]
        named = {role: cells[at] for at, role in self._roles.items() if at < len(cells)}
        fields = [cell for at, cell in enumerate(cells) if at not in self._roles]
        front = named["front"] if "front" in named else "".join(fields[:1])
        others = [named.get("back", ""), *fields["front" not in named :]]
        if OCCLUSION in front:
            raise InputError("An image occlusion needs its image: export the deck as .apkg.")
        note_type = (named.get("kind") or self._settings.get("notetype", "")).casefold()
        kind: FlashcardKind = "reversed" if re.search("revers|翻转", note_type) else "basic"
        if re.search("optional|可选", note_type):
            kind, others = kind if any(others[2:3]) else "basic", others[:2]
        if cloze_numbers(front) and not note_type.startswith("basic"):
            kind = "cloze"
        guid = named.get("guid", "")[:100] or fingerprint(front, *filter(None, others))[:20]
        deck = named.get("topic") or self._settings.get("deck", "")
        tags = f"{self._settings.get('tags', '')} {named.get('tags', '')}"
        marked_up = named.get("markdown", self._usual_markup).split() if self._is_ours else []
        backs = others if "back" in marked_up else map(self._markdown, others)
        flashcard = Flashcard(
            id=id_for(guid),
            kind=kind,
            front=front if "front" in marked_up else self._markdown(front),
            back="\n\n".join(filter(None, backs)),
            topic=deck if self._is_ours else topic_for(deck, self._file),
            tags=tuple(re.split(r"[,;，]" if re.search("[,;，]", tags) else r"\s", tags)),
            source=named.get("source", ""),
            quote=named.get("quote", ""),
        )
        return Arrival(tidied(flashcard), guid)

    def _markdown(self, cell: str) -> str:
        declared = "false" if self._is_ours else self._settings.get("html", "").lower()
        if declared == "true":
            return to_markdown(cell, self._gallery.reference)
        is_html = not declared and _HTML.search(cell)
        return (is_html and to_markdown(cell, self._gallery.reference)) or literal(cell)
