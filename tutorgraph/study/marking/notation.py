"""One plain spelling for what may be typed in ASCII, Unicode or LaTeX."""

import re
import unicodedata

from tutorgraph.text import rule, simplified

_DEEPEST_BRACES = 12
_ARGUMENT = r"\s*(\{[^{}]*\}|\\[a-zA-Z]+(?![a-zA-Z{\[])|[0-9a-zA-Z])"
_FRACTION = rule(rf"(\d ?)?\\[dtc]?frac{_ARGUMENT}{_ARGUMENT}")
_ROOT = rule(rf"\\sqrt\s*(?:\[(\w+)\])?{_ARGUMENT}")
_STYLE = rule(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boxed|boldsymbol|ce)\s*\{([^{}]*)\}")
_SCRIPT = rule(r"(?:\{ ?\})?([\^_])\s*\{([^{}]*)\}")
_LAYOUT = rule(r"\\(?:left|right|[bB]igg?|displaystyle|rm)(?![a-zA-Z])|\\[()\[\]!]")
_SPACE = rule(r"\\[,;: ]|\\q?quad|(?<=\{)~")
_DEGREE = rule(r"\^\s*(?:\{\s*\\circ\s*\}|\\circ)\s*")
_FUNCTION = rule(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|l[ng]|log|exp")
_COMMANDS = {
    "times": "×", "cdot": "*", "bullet": "*", "div": "/", "pm": "±", "infty": "∞", "cup": "∪",
    "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "lt": "<",
    "gt": ">", "ne": "≠", "neq": "≠", "approx": "≈", "in": "∈", "mid": "|", "degree": "°",
    "emptyset": "∅", "varnothing": "∅", "to": "→", "rightarrow": "→", "lambda": "λ", "%": "%",
}  # fmt: skip
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑﹣", "-")
    | dict.fromkeys("·⋅∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”「」", '"')
    | dict.fromkeys("\u200b\u200c\u200d\ufeff", "")
    | {"。": ".", "、": ",", "∶": ":", "⩽": "≤", "⩾": "≥", "✕": "×", "【": "[", "】": "]"}
    | {"\ufe0f": "", "\ue000": "{", "\ue001": "}"}
)
_SUPERSCRIPT = rule(r"[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+")
_SUBSCRIPT = rule(r"[₀-₉ₙ]+")
_VULGAR = rule(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_NOT_CIRCLED = rule(r"[^①-⑳]+")
_PLUS_OR_MINUS = rule(r"\+/-|(?:\+-|-\+|正负|plus or minus )(?= ?[\d√.(]|sqrt|根号)")
_SHORT_SCRIPT = rule(r"([\^_])\((-?\w+|\d?[+-])\)")


def plain(text: str) -> str:
    """The text on one line, in simplified script, with its mathematics in calculator spelling."""
    if "$" in text and (text.count("$") - text.count("\\$")) % 2 == 0:
        text = re.sub(r"(?<!\\)\$", "", text)
    if "\\" in text or "{" in text:
        text = _without_latex(text)
    if not text.isascii():
        text = _without_typography(text)
    text = _PLUS_OR_MINUS.sub("±", text).replace("<=", "≤").replace(">=", "≥").replace("->", "→")
    return " ".join("; ".join(line for line in text.splitlines() if line.strip()).split())


def squeezed(text: str) -> str:
    """Plain text without the spaces and script brackets that writers differ over."""
    text = _SHORT_SCRIPT.sub(r"\1\2", text)
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def _without_typography(text: str) -> str:
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", _SUBSCRIPT.sub(r"_(\g<0>)", _VULGAR.sub(" ", text)))
    text = re.sub("[º˚]", "°", text)
    # Circled digits number statements: "①②" is not twelve.
    text = _NOT_CIRCLED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return simplified(text.translate(_SIGNS))


def _without_latex(text: str) -> str:
    text = text.replace("\\{", "\ue000").replace("\\}", "\ue001").replace("{,}", ",")
    text = _DEGREE.sub("°", _SPACE.sub(" ", _LAYOUT.sub("", text.replace("\\$", "$"))))
    for _ in range(_DEEPEST_BRACES):
        before = text
        text = _SCRIPT.sub(r"\1(\2)", _STYLE.sub(_styled, text))
        text = _FRACTION.sub(_fraction, _ROOT.sub(_root, text))
        if text == before:
            break
    return re.sub(r"\\([a-zA-Z]+|%)", _command, text)


def _styled(match: re.Match[str]) -> str:
    after_command = re.search(r"\\[a-zA-Z]+$", match.string[: match.start()][-12:])
    return f" {match[1]}" if after_command else match[1]


def _fraction(match: re.Match[str]) -> str:
    digit, top, bottom = match[1] or "", match[2].strip("{ }"), match[3].strip("{ }")
    if not (top.isdecimal() and bottom.isdecimal()):
        return f"{digit}(({top})/({bottom}))"
    return f"{digit} {top}/{bottom}" if digit else f"({top}/{bottom})"


def _root(match: re.Match[str]) -> str:
    inner = match[2].strip("{}")
    return f"(({inner})^(1/{match[1]}))" if match[1] else f"√({inner})"


def _command(match: re.Match[str]) -> str:
    name = match[1]
    if name in _COMMANDS:
        return _COMMANDS[name]
    if _FUNCTION.fullmatch(name):
        return f" {name} "
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name.removeprefix('var')}")
    except KeyError:
        return match[0]
