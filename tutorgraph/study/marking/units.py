"""Units as learners write them. pint converts between them, and is given only names from here."""

import re
from functools import cache
from itertools import islice, product
from typing import Any

from tutorgraph.text import rule

Unit = tuple[tuple[str, int], ...]  # pint's names with their powers, sorted

_MOST_PARTS = 6
_MOST_READINGS = 8
_PREFIXES = {"p": "pico", "n": "nano", "μ": "micro", "u": "micro", "m": "milli", "c": "centi",
             "d": "deci", "h": "hecto", "k": "kilo", "M": "mega", "G": "giga",
             "T": "tera"}  # fmt: skip
_CHINESE_PREFIXES = {"纳": "nano", "微": "micro", "毫": "milli", "厘": "centi", "分": "deci",
                     "千": "kilo", "兆": "mega"}  # fmt: skip
# pint's name: symbols, then Chinese names. These take prefixes.
_METRIC = {
    "meter": "m 米", "gram": "g 克", "second": "s 秒", "liter": "L l 升", "mole": "mol 摩尔 摩",
    "newton": "N 牛顿 牛", "joule": "J 焦耳 焦", "watt": "W 瓦特 瓦", "pascal": "Pa 帕斯卡 帕",
    "hertz": "Hz 赫兹 赫", "volt": "V 伏特 伏", "ampere": "A 安培 安", "ohm": "Ω 欧姆 欧",
    "coulomb": "C 库仑 库", "farad": "F 法拉", "tesla": "T 特斯拉", "henry": "H 亨利",
    "kelvin": "K 开尔文", "electron_volt": "eV 电子伏特 电子伏", "watt_hour": "Wh 瓦时",
    "calorie": "cal 卡路里 卡", "molar": "M", "weber": "Wb 韦伯", "bar": "bar", "becquerel": "Bq",
}  # fmt: skip
_OTHERS = {
    "second": "sec secs 秒钟", "minute": "min mins 分钟 分", "hour": "h hr hrs 小时 个小时 时",
    "day": "天", "week": "周 星期 个星期", "month": "个月", "year": "yr yrs 年",
    "inch": "in inches 英寸",
    "foot": "ft feet 英尺", "yard": "yd 码", "mile": "mi 英里", "kilometer": "公里 kms",
    "centimeter": "公分", "meter": "公尺", "kilogram": "公斤 kilo kilos kgs", "liter": "公升",
    "pound": "lb lbs 磅", "ounce": "oz 盎司", "metric_ton": "ton tons tonne tonnes 吨",
    "short_ton": "ton tons", "gallon": "gal 加仑", "quart": "qt", "pint": "", "cup": "",
    "hectare": "ha 公顷", "acre": "英亩", "ampere": "amp amps", "atmosphere": "atm 个大气压",
    "millimeter_Hg": "mmHg 毫米汞柱", "kilocalorie": "Cal calories 大卡", "radian": "rad 弧度",
    "degree": "° deg degs 度",
    "degree_Celsius": "°C C celsius centigrade 摄氏度 ° degree degrees 度",
    "degree_Fahrenheit": "°F F fahrenheit 华氏度 ° degree degrees", "kilowatt_hour": "度",
    "mile_per_hour": "mph", "kilometer_per_hour": "kph kmph kmh", "cubic_centimeter": "cc",
    "light_year": "ly 光年", "angstrom": "Å", "byte": "字节", "bit": "比特",
}  # fmt: skip
_REWORDINGS = [
    (rule(pattern, re.IGNORECASE), plainer)
    for pattern, plainer in (
        (r"(?:°|deg(?:rees?)?) ?c(?:elsius|entigrade)?\b", "°C"),
        (r"(?:°|deg(?:rees?)?) ?f(?:ahrenheit)?\b", "°F"),
        (r"\bms(?=\^?\(?-[12])", "m s"),
        (r"metre", "meter"),
        (r"litre", "liter"),
        (r"\b(?:square|sq\.?) (\w+)|(?:平方|二次方)([^/每]+)", r"\1\2^2"),
        (r"\bcubic (\w+)|立方([^/每]+)", r"\1\2^3"),
        (r" squared", "^2"),
        (r" cubed", "^3"),
        (r" (?:per|an?) |每", "/"),
    )
]
_PART = rule(r"([ *.×/(-]*)([^\W\d_]+|°[CF]?)(?:\^?(-?[1-4])|\^\((-?[1-4])\))?\)?")
# What a question with a bare number for its key may have asked for the answer in.
_EVERYDAY = (
    "millimeter centimeter meter kilometer inch foot yard mile milligram gram kilogram ounce pound "
    "metric_ton second minute hour day week month year milliliter liter cup pint quart gallon "
    "joule kilojoule watt kilowatt pascal kilopascal milliampere ampere degree radian"
)


def read_units(text: str) -> list[Unit]:
    """Every unit that the text may name: none for "eggs", several for "degrees"."""
    for pattern, plainer in _REWORDINGS:
        text = pattern.sub(plainer, text)
    parts: list[list[tuple[str, int]]] = []
    position, below = 0, False
    while position < len(text):
        part = _PART.match(text, position)
        if not part or len(parts) == _MOST_PARTS:
            return []
        below |= "/" in part[1]  # J/kg·K is J/(kg·K)
        power = int(part[3] or part[4] or 1) * (-1 if below else 1)
        parts += [[(name, power) for name in names] for names in _names(part[2])]
        position = part.end()
    readings = list(islice(product(*parts), _MOST_READINGS + 1)) if parts else []
    return [_collected(reading) for reading in readings] if len(readings) <= _MOST_READINGS else []


def convert(value: float, unit: Unit, target: Unit) -> float | None:
    """The value in the target unit, or None if the two measure different things."""
    if unit == target:
        return value
    registry = _registry()
    source, goal = (
        registry.Unit(registry.UnitsContainer(_as_differences(each))) for each in (unit, target)
    )
    # Root units keep the radian, so 5 Hz is not 5 rad/s.
    if registry.get_root_units(source)[1] != registry.get_root_units(goal)[1]:
        return None
    return float(registry.convert(value, source, goal))


def everyday_units() -> list[Unit]:
    return [((name, 1),) for name in _EVERYDAY.split()]


def is_temperature_scale(unit: Unit) -> bool:
    return len(unit) == 1 and unit[0][0].startswith("degree_")


def _as_differences(unit: Unit) -> dict[str, int]:
    """Within a compound, as in J/(g·°C), a degree is a step and not a point on a scale."""
    if len(unit) == 1 and unit[0][1] == 1:
        return dict(unit)
    return {re.sub("^degree_", "delta_degree_", name): power for name, power in unit}


def _collected(parts: tuple[tuple[str, int], ...]) -> Unit:
    names = sorted({name for name, _ in parts})
    return tuple((name, sum(power for each, power in parts if each == name)) for name in names)


def _names(word: str) -> list[tuple[str, ...]]:
    """For each unit in a word (Nm has two), the names that it may stand for."""
    exact, folded = _spellings()
    if word in ("Nm", "Ns"):
        return [exact[letter] for letter in word]
    return [exact.get(word) or folded.get(word.lower(), ())]


@cache
def _spellings() -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]]:
    pairs = [(word, name) for name, words in _OTHERS.items() for word in words.split()]
    names = [*_OTHERS, *_METRIC, *(p + name for p in _PREFIXES.values() for name in _METRIC)]
    pairs += [(name + ending, name) for name in names for ending in ("", "s")]
    for name, words in _METRIC.items():
        for word in words.split():
            prefixes = _CHINESE_PREFIXES if word > "\u4e00" else _PREFIXES
            pairs += [(word, name), *((sign + word, p + name) for sign, p in prefixes.items())]
    exact: dict[str, tuple[str, ...]] = {}
    folded: dict[str, tuple[str, ...]] = {}
    for word, name in dict.fromkeys(pairs):
        exact[word] = (*exact.get(word, ()), name)
        if len(word) > 3 or not re.match("[pdhuGT].", word):  # or "PM" would be picometres
            folded[word.lower()] = (*folded.get(word.lower(), ()), name)
    return exact, folded


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
