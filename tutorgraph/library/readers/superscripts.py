"""Raised and lowered text, which means something else on the line: 10² is not 102."""

_RAISED = dict(zip("0123456789+-−–() ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ ", strict=True))
# Search folds these back into letters, so "Vmax" finds Vₘₐₓ.
_LOWERED = dict(
    zip("0123456789+-−–=() aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)


def raised(text: str) -> str:
    is_a_mark = text.strip() in ("st", "nd", "rd", "th", "®", "™") or text.startswith("[")
    return text if is_a_mark else _spelled(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _spelled(text, _LOWERED, "_")


def _spelled(text: str, letters: dict[str, str], sign: str) -> str:
    if set(text) <= letters.keys():
        return "".join(letters[letter] for letter in text)
    return f"{sign}({text})"
