"""What Word works out from styles and does not store: heading levels and list numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tutorgraph.library.readers.package import Element, attribute, find, value

_HEADING = re.compile(r"heading ([1-9])")
_PLACEHOLDER = re.compile(r"%([1-9])")
_BODY_LEVEL = "9"
_LONGEST_INHERITANCE = 10
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_CHINESE = ("", *"一二三四五六七八九")


class Styles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = {attribute(each, "styleId"): each for each in _all(styles, "style")}
        self._definitions = {
            attribute(each, "abstractNumId"): each for each in _all(numbering, "abstractNum")
        }
        self._lists = {attribute(each, "numId"): each for each in _all(numbering, "num")}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def is_contents(self, paragraph: Element) -> bool:
        return self._name(paragraph).startswith("toc ")

    def heading_level(self, paragraph: Element) -> int:
        """From 1, or 0 for body text. A style's name is English in every language of Word."""
        name = self._name(paragraph)
        if heading := _HEADING.fullmatch(name):
            return int(heading[1])
        outline = self._inherited(paragraph, "outlineLvl") or _BODY_LEVEL
        return int(name == "title") if outline == _BODY_LEVEL else int(outline) + 1

    def next_label(self, paragraph: Element) -> str:
        """The bullet or number that Word shows before this paragraph. Call it in reading order."""
        list_id = self._inherited(paragraph, "numPr/numId")
        if list_id not in self._lists:
            return ""
        depth = min(int(self._inherited(paragraph, "numPr/ilvl") or 0), 8)
        definition = value(self._lists[list_id], "abstractNumId")
        levels = dict(enumerate(_all(self._definitions.get(definition), "lvl")))
        if value(levels.get(depth), "numFmt") in ("bullet", ""):
            return "  " * depth + "- "
        counts = self._counts[definition]
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)

        def first(level: int) -> int:
            return int(value(levels.get(level), "start") or 1)

        def shown(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            return _numeral(counts.get(level, first(level)), value(levels.get(level), "numFmt"))

        counts[depth] = self._restart(list_id, depth) or counts.get(depth, first(depth) - 1) + 1
        return "  " * depth + _PLACEHOLDER.sub(shown, value(levels[depth], "lvlText")[:50]) + " "

    def _restart(self, list_id: str, depth: int) -> int:
        if (list_id, depth) in self._started:
            return 0
        self._started.add((list_id, depth))
        overrides = _all(self._lists[list_id], "lvlOverride")
        own = next((each for each in overrides if attribute(each, "ilvl") == str(depth)), None)
        return int(value(own, "startOverride") or 0)

    def _name(self, paragraph: Element) -> str:
        return value(self._styles.get(value(paragraph, "pPr/pStyle")), "name").lower()

    def _inherited(self, paragraph: Element, path: str) -> str:
        holder: Element | None = paragraph
        for _ in range(_LONGEST_INHERITANCE):
            if holder is None or find(holder, f"pPr/{path}") is not None:
                break
            holder = self._styles.get(value(holder, "pPr/pStyle") or value(holder, "basedOn"))
        return value(holder, f"pPr/{path}")


def _all(parent: Element | None, name: str) -> Iterator[Element]:
    return iter(()) if parent is None else parent.iterchildren(f"{{*}}{name}")


def _numeral(number: int, style: str) -> str:
    tens, units = divmod(number, 10)
    if style.endswith("Letter") and 0 < number <= 26:
        numeral = chr(ord("a") + number - 1)
    elif style.endswith("Roman") and 0 < number < 40:
        numeral = "x" * tens + _ROMAN[units]
    elif "Counting" in style and 0 < number < 100:
        numeral = _CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[units]
    else:
        numeral = str(number)
    return numeral.upper() if style.startswith("upper") else numeral
