"""Chemical formulas and equations, where letter case carries meaning."""

import re
from collections import Counter

from tutorgraph.study.marking.notation import squeezed
from tutorgraph.study.marking.verdicts import RIGHT, UNSURE, WRONG, Mark
from tutorgraph.text import rule

_ELEMENT = (
    "A[cglrstu]|B[aeir]?|C[adelorsu]?|Dy|E[ru]|F[er]?|G[ade]|H[efgo]?|I[nr]?|Kr?|L[aiu]|M[gno]"
    "|N[abdeip]?|Os?|P[abdmortu]?|R[abehnu]|S[bceimnr]?|T[abcehilm]|U|V|W|Xe|Yb?|Z[nr]"
)
_FORMULA = rule(
    rf"(?P<atoms>(?:[(\[]?(?>{_ELEMENT})\d{{0,3}}(?:[)\]]\d{{0,2}})?)+?)(?P<charge>\d?[+-]|[+-]\d)?"
)
_STATE = rule(r"\((?:aq|[slg])\)|[↑↓]")
_ARROW = rule(r"=+>?|→|⟶")


def is_chemistry(key: str) -> bool:
    """Whether a key is a formula or an equation. HIV and In are not."""
    text = _STATE.sub("", _flat(key))
    if _ARROW.search(text):
        species = re.split(r"[+→⟶=>]+", text)
        return len(species) > 2 and all(_FORMULA.fullmatch(s.lstrip("0123456789")) for s in species)
    return bool(_FORMULA.fullmatch(text) and re.search(r"[\d+-]|[a-z][A-Z]|.[A-Z][a-z]", text))


def mark_chemistry(answer: str, key: str) -> Mark:
    answer, key = _flat(answer), _flat(key)
    if _ARROW.search(key):
        return RIGHT if _sides(answer) == _sides(key) else UNSURE
    key = _STATE.sub("", key) if not _STATE.search(answer) else key
    if answer == key:
        return RIGHT
    if answer.lower() == key.lower():
        return RIGHT if answer.islower() and _case_is_implied(key) else UNSURE
    given, wanted = _FORMULA.fullmatch(answer), _FORMULA.fullmatch(key)
    if not (given and wanted) or _as_digits(answer.replace("0", "O")) == _as_digits(key):
        return UNSURE
    if given["charge"] or wanted["charge"]:
        # Flat text cannot tell a charge from a count: SO42- and SO4-2 are one ion.
        return (
            UNSURE if Counter(answer.replace("1", "")) == Counter(key.replace("1", "")) else WRONG
        )
    return UNSURE if _atoms(answer) == _atoms(key) else WRONG


def _flat(text: str) -> str:
    return re.sub(r"[_^ ]", "", squeezed(text))


def _as_digits(text: str) -> str:
    """WWII and PSII only look like formulas."""
    return re.sub("I+$", lambda numeral: str(len(numeral[0])), text)


def _sides(equation: str) -> list[list[str]]:
    return [sorted(side.split("+")) for side in _ARROW.split(_STATE.sub("", equation))]


def _case_is_implied(formula: str) -> bool:
    """Typed in lower case, CoCl2 could as well be COCl2."""
    return not re.search("Co|COCl", formula)


def _atoms(formula: str) -> Counter[str]:
    groups: list[Counter[str]] = [Counter()]
    for token, count in re.findall(rf"([(\[)\]]|{_ELEMENT})(\d*)", formula):
        if token in "([":
            groups.append(Counter())
            continue
        part = groups.pop() if token in ")]" and len(groups) > 1 else Counter([token])
        groups[-1].update({element: n * int(count or 1) for element, n in part.items()})
    return sum(groups, Counter())
