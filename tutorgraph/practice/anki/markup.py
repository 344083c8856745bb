"""Between our Markdown and the HTML of an Anki field."""

import html
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdownify import MarkdownConverter

from tutorgraph.context import maths
from tutorgraph.context.escaping import escaped, literal
from tutorgraph.errors import InputError
from tutorgraph.store import images
from tutorgraph.study.deck.cards import MAX_SIDE, Cloze, rewrite_clozes

MAX_FIELD = 4 * MAX_SIDE
MAX_TAGS = 3_000

# Noncharacters stand in for formulas and for the end of a gap while the text around is converted.
_STAND_INS = {0xFDD2: None, 0xFDD3: None, 0xFDD4: None}
_FORMULA_NUMBER = re.compile("\ufdd2(\\d+)\ufdd3")
_GAP_END = "\ufdd4"
_ANKI_FORMULA = re.compile(
    r"\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)|\\\[(?P<display>(?:[^\\]|\\[^][])++)\\\]"
    r"|\[\$\](?P<inline_latex>(?:(?!\[/?\$\]).)++)\[/\$\]"
    r"|\[\$\$\](?P<display_latex>(?:(?!\[/?\$\$\]).)++)\[/\$\$\]",
    re.DOTALL,
)
_TAG = re.compile(r"<[a-zA-Z/][^<>]*>")
SOUND = re.compile(r"\[sound:[^][]{1,300}\]")
_NOT_TEXT = re.compile(rf"{SOUND.pattern}|\[/?latex\]")
_HIDDEN = re.compile(r"display\s*:\s*none")
_PLAIN = "0123456789+-−()"
_SCRIPTS = {
    "^": str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾"),
    "_": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎"),
}


def to_html(markdown: str, *, cloze: bool = False) -> str:
    """Raw HTML stays text, and no picture is shown but the learner's own."""
    text = markdown.translate(_STAND_INS)
    formulas: list[str] = []
    source = []
    for piece in maths.split(rewrite_clozes(text, _anki_gap) if cloze else text):
        if piece.kind == "maths":
            tex = html.escape(piece.tex, quote=False)
            source.append(f"\ufdd2{len(formulas)}\ufdd3")
            formulas.append(rf"\[{tex}\]" if piece.display else rf"\({tex}\)")
        else:
            source.append(piece.text)
    rendered = str(_markdown().render("".join(source))).strip()
    if rendered.startswith("<p>") and rendered.find("</p>") == len(rendered) - 4:
        rendered = rendered[3:-4]
    return _with_formulas(rendered, formulas).replace(_GAP_END, "}}")


def _anki_gap(gap: Cloze, text: str) -> str:
    """Anki ends a gap at the first `}}`, even in a formula."""
    inside = re.sub(r"\}(?=\}|\Z)", "} ", f"{text}::{gap.hint}" if gap.hint else text)
    return f"{{{{c{','.join(map(str, gap.numbers))}::{inside}{_GAP_END}"


@cache
def _markdown() -> MarkdownIt:
    def image(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
        own = images.REFERENCE.fullmatch(str(tokens[index].attrs["src"]))
        alt = html.escape(tokens[index].content)
        return f'<img src="{own[1]}" alt="{alt}">' if own else alt

    markdown = MarkdownIt("js-default", {"breaks": True})
    markdown.add_render_rule("image", image)
    return markdown


def to_markdown(field: str, image: Callable[[str], str | None]) -> str:
    """`image` gives the Markdown address of a picture, from its name in the field."""
    if len(field) > MAX_FIELD or field.count("<") > MAX_TAGS:
        raise InputError(f"A side is over {MAX_FIELD:,} characters or {MAX_TAGS:,} tags of HTML.")
    formulas: list[str] = []

    def set_aside(formula: re.Match[str]) -> str:
        kind = formula.lastgroup or ""
        tex = " ".join(html.unescape(_TAG.sub(" ", formula[kind])).split())
        formulas.append(rf"\[{tex}\]" if kind.startswith("display") else rf"\({tex}\)")
        return f"\ufdd2{len(formulas) - 1}\ufdd3"

    text = _ANKI_FORMULA.sub(set_aside, _NOT_TEXT.sub("", field.translate(_STAND_INS)))
    text = " ".join(text.replace("&nbsp;", " ").split()) if "<" not in text else text
    try:
        converted = _Converter(image).read(text) if "<" in text else literal(html.unescape(text))
    except RecursionError:
        raise InputError("Its HTML is nested too deeply.") from None
    return _with_formulas(
        re.sub(r"\n{3,}", "\n\n", converted.replace("\xa0", " ")), formulas
    ).strip()


def _with_formulas(text: str, formulas: list[str]) -> str:
    return _FORMULA_NUMBER.sub(lambda mark: "".join(formulas[int(mark[1]) :][:1]), text)


class _Converter(MarkdownConverter):
    def __init__(self, image: Callable[[str], str | None]) -> None:
        super().__init__(heading_style="atx", bullets="-", autolinks=False)
        self._image = image

    def read(self, field: str) -> str:
        # A line break in the source is a space, but for one in code.
        flowed = field if "<pre" in field else " ".join(field.split())
        soup = BeautifulSoup(flowed, "html.parser")
        for hidden in soup.find_all(style=_HIDDEN):
            hidden.extract()
        return str(self.convert_soup(soup))

    def escape(self, text: str, parent_tags: object) -> str:
        return literal(text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = self._image(str(el.get("src", "")))
        alt = escaped(re.sub(r"[][\s]+", " ", str(el.get("alt", ""))))
        return f"![{alt}]({address})" if address else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", ""))
        return f"[{text}](<{address}>)" if re.fullmatch(r"https?://[^\s<>]+", address) else text

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text if text in ("st", "nd", "rd", "th") else _scripted("^", text)

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        return _scripted("_", text)


def _scripted(sign: str, text: str) -> str:
    return (
        f"{escaped(sign)}({text})" if text.strip(_PLAIN + " ") else text.translate(_SCRIPTS[sign])
    )
