"""Office's equations (OMML) and MathML, as LaTeX."""

import re
import unicodedata
from collections import defaultdict

from pylatexenc import latexencode

from tutorgraph.library.readers.package import Element, attribute, find, tag, value
from tutorgraph.text import HAN

_COMMAND = re.compile(r"\\ensuremath\{(\\[a-zA-Z]+)\}")
_SYMBOLS = {
    **{
        chr(code): f"{command[1]} "
        for code, latex in latexencode.get_builtin_uni2latex_dict().items()  # type: ignore[attr-defined, no-untyped-call]
        if (command := _COMMAND.fullmatch(latex))
    },
    **{character: f"\\{character}" for character in "{}%#$_"},
    "−": "-",
    "×": r"\times ",
    "÷": r"\div ",
    "·": r"\cdot ",
    "…": r"\ldots ",
    "′": "'",
    "→": r"\to ",
    "←": r"\leftarrow ",
    "±": r"\pm ",
    "°": r"^\circ ",
    "\\": r"\backslash ",
    **dict.fromkeys("\u2061\u2062\u2063", ""),  # invisible operators
}
_ACCENTS = {
    mark: command
    for command, marks in {
        "hat": "\u0302^ˆ", "tilde": "\u0303~˜", "bar": "\u0304\u0305¯‾", "dot": "\u0307˙",
        "ddot": "\u0308¨", "vec": "\u20d7→", "overbrace": "⏞", "underbrace": "⏟",
    }.items()
    for mark in marks
}  # fmt: skip
_FUNCTIONS = re.compile(
    r"(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|log|ln|exp|lim|max|min|det"
)
# OMML elements whose LaTeX needs only their parts.
_TEMPLATES = {
    "sSup": "{base}^{{{sup}}}",
    "sSub": "{base}_{{{sub}}}",
    "sSubSup": "{base}_{{{sub}}}^{{{sup}}}",
    "sPre": "{{}}_{{{sub}}}^{{{sup}}}{base}",
    "limLow": r"\underset{{{lim}}}{{{e}}}",
    "limUpp": r"\overset{{{lim}}}{{{e}}}",
    "func": "{fName} {e}",
    "borderBox": r"\boxed{{{e}}}",
}
_ATOM = re.compile(r"\w|\d+|\\[a-zA-Z]+ ?|\\left.*\\right.")


def from_omml(equation: Element) -> str:
    return _in_dollars(_omml(equation))


def from_mathml(equation: Element) -> str:
    """The author's own LaTeX, where the page carries it."""
    annotations = equation.iter("{*}annotation")
    tex = next((each.text for each in annotations if "tex" in each.get("encoding", "").lower()), "")
    return _in_dollars(tex or _mathml(equation) or equation.get("alttext", ""))


def _in_dollars(latex: str) -> str:
    return f"${' '.join(latex.split())}$" if latex.strip() else ""


def _symbols(text: str) -> str:
    if _FUNCTIONS.fullmatch(text.strip()):
        return f"\\{text.strip()} "
    if HAN.search(text):
        return rf"\text{{{text}}}"
    # Office stores an italic x as the character 𝑥.
    plain = (unicodedata.normalize("NFKC", c) if c >= "\U0001d400" else c for c in text)
    return "".join(_SYMBOLS.get(character, character) for character in plain)


def _base(latex: str) -> str:
    return latex.strip() if _ATOM.fullmatch(latex) else f"{{{latex}}}"


def _root(degree: str, radicand: str) -> str:
    return rf"\sqrt[{degree}]{{{radicand}}}" if degree else rf"\sqrt{{{radicand}}}"


def _grid(environment: str, rows: list[str]) -> str:
    if len(rows) == 1 and "&" not in rows[0]:
        return rows[0]
    return rf"\begin{{{environment}}}" + r" \\ ".join(rows) + rf"\end{{{environment}}}"


def _omml(node: Element) -> str:
    name = tag(node)
    if name == "t":
        return _symbols(node.text or "")
    if name.endswith("Pr") or name == "del":
        return ""
    children = [(tag(child), _omml(child)) for child in node]
    parts = defaultdict(str, children)
    items = [latex for kind, latex in children if kind in ("e", "mr")]
    if name in _TEMPLATES:
        return _TEMPLATES[name].format_map(parts | {"base": _base(parts["e"])})
    return _structure(node, parts, items) or "".join(latex for _, latex in children)


def _structure(node: Element, parts: dict[str, str], items: list[str]) -> str:
    name = tag(node)

    def option(option: str, default: str) -> str:
        chosen = find(node, f"{name}Pr/{option}")
        return default if chosen is None else attribute(chosen, "val")

    match name:
        case "f":
            joint = r" \atop " if value(node, "fPr/type") == "noBar" else ""
            top, bottom = parts["num"], parts["den"]
            return f"{{{top}{joint}{bottom}}}" if joint else rf"\frac{{{top}}}{{{bottom}}}"
        case "rad":
            return _root(parts["deg"], parts["e"])
        case "nary":
            limits = (("_", parts["sub"]), ("^", parts["sup"]))
            scripts = "".join(f"{mark}{{{limit}}}" for mark, limit in limits if limit)
            return f"{_symbols(option('chr', '∫')).strip()}{scripts} {parts['e']}"
        case "d":
            opening, closing = _symbols(option("begChr", "(")), _symbols(option("endChr", ")"))
            return (
                rf"\left{opening or '.'}{option('sepChr', '|').join(items)}\right{closing or '.'}"
            )
        case "acc" | "groupChr":
            mark = option("chr", "^" if name == "acc" else "⏟")
            if name == "acc" or mark in "⏞⏟":
                return rf"\{_ACCENTS.get(mark, 'hat')}{{{parts['e']}}}"
            return rf"\overset{{{parts['e']}}}{{{_symbols(mark)}}}"  # a reaction's condition
        case "bar":
            return rf"\{'over' if option('pos', 'bot') == 'top' else 'under'}line{{{parts['e']}}}"
        case "m" | "eqArr":
            return _grid("matrix" if name == "m" else "aligned", items)
    return " & ".join(items) if name == "mr" else ""


def _mathml(node: Element) -> str:
    name = tag(node).rpartition(":")[2]
    text = (node.text or "").strip()
    if name in ("mi", "mn", "mo"):
        return _symbols(text)
    if name == "mtext":
        return text and rf"\text{{{node.text}}}"
    parts = [_mathml(child) for child in node if "annotation" not in tag(child)]
    mark = (node[-1].text or "").strip() if len(node) else ""
    match name, parts:
        case "mfrac", [top, bottom]:
            return rf"\frac{{{top}}}{{{bottom}}}"
        case (("mover" | "munder"), [base, _]) if mark in _ACCENTS:
            return rf"\{_ACCENTS[mark]}{{{base}}}"
        case (("msup" | "mover" | "msub" | "munder"), [base, script]):
            return f"{_base(base)}{'^' if name in ('msup', 'mover') else '_'}{{{script}}}"
        case (("msubsup" | "munderover"), [base, below, above]):
            return f"{_base(base)}_{{{below}}}^{{{above}}}"
        case "mroot", [radicand, degree]:
            return _root(degree, radicand)
    return _mathml_group(name, node, parts)


def _mathml_group(name: str, node: Element, parts: list[str]) -> str:
    match name:
        case "msqrt":
            return _root("", "".join(parts))
        case "mfenced":
            return (
                _symbols(node.get("open", "(")) + ",".join(parts) + _symbols(node.get("close", ")"))
            )
        case "mtable":
            return _grid("matrix", parts)
    return (" & " if name == "mtr" else "").join(parts)
