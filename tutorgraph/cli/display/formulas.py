"""TeX as Unicode text that means the same. Where a line would be ambiguous, it gets brackets."""

# mypy: allow-untyped-calls

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec

_LONGEST = 4000
# Marks for what can only be settled once the neighbours are known.
_OPEN, _CLOSE, _ROOT_END, _CELL = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"

_RAISED = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzT⊤∘′*",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ°′*",
        strict=True,
    )
)
_LOWERED = dict(zip("0123456789+-−=()aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₘₙₓ", strict=True))
_SCRIPTS = re.escape("".join([*_RAISED.values(), *_LOWERED.values()]))
_ATOM = re.compile(rf"(?:[0-9.]+|[d∂Δ√]? ?[^\W_]|\([^()]*\))[{_SCRIPTS}!]*{_ROOT_END}?")
_PRODUCT = re.compile(rf"-?(?:[^\W_]|[.√∂'!{_SCRIPTS}{_ROOT_END}]|\([^()]*\))+")
_FRACTION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_SCRIPT = re.compile(r"\\.|_{2,}|[_^%]", re.DOTALL)
_GROUP = r"\{[^{}]*\}"
_UNBRACED = re.compile(
    rf"(?<=[_^])(?<!\\_)\\(?:[dt]?frac{_GROUP}|(?:text|math|bold)[a-z]*|hat|bar|sqrt){_GROUP}"
)
"""As in n_\\text{h}, which TeX allows and the parser does not."""
_SPACED = re.compile(r"[≤≥≠≈≡∼∝⇒⇔→←⟶⇌∈⊂⊆∪∩×÷](?![\u0300-\u036f[])|(?<= )±|(?<=[Α-ϵ])[-+=<>](?= )")
_CLINGS = re.compile("[Α-ϵ∂∇∠⟨⌊⌈]")
_RADICAND = re.compile(r"[0-9.]+|[^\W_]")
_ROOT = re.compile(f"√[^√{_ROOT_END}]*{_ROOT_END}(?=[{_SCRIPTS}^])")
_NO_BRACKET = re.compile(r"\\(?:left|right) ?\.")
_ATOM_COUNT = re.compile(r"(?<=[A-Za-z)\]])\d+(?![\d+-]*[+-](?:\s|$))")

_SIZES = ("left", "right", "middle", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr")
_SYMBOLS = (
    dict.fromkeys([*_SIZES, "limits", "displaystyle", "textstyle", "hline", "!"], "")
    | {"implies": "⇒", "iff": "⇔", "ne": "≠", "neq": "≠", "lt": "<", "gt": ">", "degree": "°"}
    | {"lvert": "|", "rvert": "|", "|": "‖", "bmod": "mod", "cdots": "⋯", "square": "□"}
    | {"land": "∧", "lor": "∨", "neg": "¬", "perp": "⊥", "triangle": "△", "prime": "′"}
    | {"quad": " ", "qquad": " ", "\\": "\n", "_": "_", "&": "&", "%": "%", "mid": " | "}
)
_PATTERNS = {
    **dict.fromkeys(["text", "textbf", "textit", "textrm", "mathrm", "mathbf", "mathit"], "{}"),
    **dict.fromkeys(["operatorname", "boldsymbol", "boxed", "underbrace", "overbrace"], "{}"),
    **dict.fromkeys(["binom", "dbinom"], "C({}, {})"),
    **dict.fromkeys(["overset", "stackrel", "underset"], "{1}[{0}]"),
    **dict.fromkeys(["phantom", "hspace", "color", "label"], " "),
    "pmod": "(mod {})",
    "tag": "  ({})",
    "textcolor": "{1}",
    "xrightarrow": " →[{}] ",
    "xlongequal": " =[{}] ",
}
_ACCENTS = {"overline": "\u0305", "overrightarrow": "\u20d7", "cancel": "\u0336"}
_FENCES = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "matrix": "[]", "cases": "{}"}
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")


@lru_cache(1024)
def readable(tex: str) -> str:
    """What cannot be converted is shown as it was written."""
    if len(tex) > _LONGEST:
        return tex
    source = _UNBRACED.sub(r"{\g<0>}", _NO_BRACKET.sub("", " ".join(tex.split())))
    source = _SCRIPT.sub(_as_macro, source)
    try:
        walker = latexwalker.LatexWalker(source, _grammar(), tolerant_parsing=False)
        text = _writer().nodelist_to_text(walker.get_latex_nodes()[0])
    except Exception:  # on broken TeX the parser raises errors of many kinds
        return tex
    while _FRACTION.search(text):
        text = _FRACTION.sub(_set_off, text)
    text = _ROOT.sub(r"(\g<0>)", text)
    text = re.sub(rf"{_ROOT_END}(?=[^\W{_SCRIPTS}]|\()", "·", text).replace(_ROOT_END, "")
    text = _SPACED.sub(r" \g<0> ", text)
    lines = (re.sub(" +", " ", line).strip() for line in text.replace(_CELL, " ").split("\n"))
    return "\n".join(filter(None, lines)) or tex


def _as_macro(sign: re.Match[str]) -> str:
    """The parser takes ^ and _ for plain characters, and a model's % is never a comment."""
    return {"^": r"\raised ", "_": r"\lowered ", "%": r"\%"}.get(sign[0], sign[0])


def _set_off(fraction: re.Match[str]) -> str:
    before = fraction.string[: fraction.start()].rstrip(" ")[-1:]
    after = fraction.string[fraction.end() :].lstrip(" ")[:1]
    touches = re.match(rf"[\w)/÷{_CLOSE}{_ROOT_END}]", before) or re.match(
        rf"[\w(\[√∫∑^!{_SCRIPTS}{_OPEN}]", after
    )
    return f"({fraction[1]})" if touches else fraction[1]


def _bracketed(text: str, unless: re.Pattern[str] = _ATOM) -> str:
    return text if unless.fullmatch(text) else f"({text})"


def _script(text: str, letters: dict[str, str], sign: str) -> str:
    tight = text.replace(" ", "")
    if all(character in letters for character in tight):
        return "".join(letters[character] for character in tight)
    return sign + (tight if len(tight) == 1 else f"({text})")


def _chemistry(text: str) -> str:
    counted = _ATOM_COUNT.sub(lambda count: _script(count[0], _LOWERED, "_"), text)
    return counted.replace("<=>", "⇌").replace("->", "→")


class _Writer(latex2text.LatexNodes2Text):
    def macro_node_to_text(self, node: Any) -> str:
        name: str = node.macroname
        if name in _SYMBOLS:
            return _SYMBOLS[name]
        if name in _arguments():
            given = [self.node_to_text(part).strip() for part in node.nodeargd.argnlist]
            if _PATTERNS.get(name) == "{}":  # the spaces in \text{ and } count
                return str(self.node_to_text(node.nodeargd.argnlist[0]))
            return _applied(name, given)
        # The library drops a macro that it does not know, which would change the meaning.
        if self.latex_context.get_macro_spec(name) is None:
            return f" {name} "
        symbol = str(super().macro_node_to_text(node))
        if _CLINGS.fullmatch(symbol):
            node.macro_post_space = ""
        # A function's name must not run into its argument: log ŷ.
        return f"{symbol} " if symbol == name and node.macro_post_space else symbol

    def specials_node_to_text(self, node: Any) -> str:
        return {"&": _CELL, "~": " "}.get(node.specials_chars) or str(node.specials_chars)

    def environment_node_to_text(self, node: Any) -> str:
        body: str = self.nodelist_to_text(node.nodelist)
        if (fence := _FENCES.get(node.environmentname)) is None:
            return body
        rows = (
            ", ".join(cell.strip(" ,") for cell in row.split(_CELL)) for row in body.split("\n")
        )
        return f"{fence[0]}{'; '.join(filter(None, rows))}{fence[1]}"


def _applied(name: str, given: list[str]) -> str:
    if name in _FRACTIONS:
        return f"{_OPEN}{_bracketed(given[0], _PRODUCT)}/{_bracketed(given[1])}{_CLOSE}"
    if name == "sqrt":
        index = _script(given[0].strip("[]"), _RAISED, "^")
        return f"{' ' * bool(index)}{index}√{_bracketed(given[1], _RADICAND)}{_ROOT_END}"
    if name in ("raised", "lowered"):
        return _script(given[0], *((_RAISED, "^") if name == "raised" else (_LOWERED, "_")))
    if name in _ACCENTS:
        return "".join(character + _ACCENTS[name] for character in given[0])
    if name == "not":
        return unicodedata.normalize("NFC", f"{given[0]}\u0338")
    if name == "underline":
        return given[0] or "____"
    return _chemistry(given[0]) if name == "ce" else _PATTERNS[name].format(*given)


@cache
def _arguments() -> dict[str, str]:
    one = [*_PATTERNS, *_ACCENTS, "raised", "lowered", "ce", "not", "underline"]
    two = [*_FRACTIONS, "binom", "dbinom", "overset", "stackrel", "underset", "textcolor"]
    return dict.fromkeys(one, "{") | dict.fromkeys(two, "{{") | {"sqrt": "[{"}


@cache
def _grammar() -> LatexContextDb:
    grammar: LatexContextDb = latexwalker.get_default_latex_context_db()
    grammar.add_context_category(
        "tutor",
        macros=[MacroSpec(name, arguments) for name, arguments in _arguments().items()],
        environments=[EnvironmentSpec(name) for name in (*_FENCES, "aligned")],
        prepend=True,
    )
    return grammar


@cache
def _writer() -> _Writer:
    spaces = {"between-macro-and-chars": False, "between-latex-constructs": True}
    return _Writer(strict_latex_spaces=spaces)
