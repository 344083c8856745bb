"""Days and daily minutes, as people write them in English and Chinese."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from tutorgraph.study.messages.numerals import NUMBER, read_number
from tutorgraph.text import HAN, rule

Problem = Literal["ambiguous", "impossible", "past", "vague", "distant", "minutes"]

FURTHEST = 730
_JUST_PAST = 90
"""A date without a year that fell within this many days is a slip, and not next year's."""

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b\.?"
)
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEKDAY = (
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|satur|sun)day|mon|tues?|wed|thurs?|fri)\b"
)
_WEEK = "(?:周|星期|礼拜)"
_NAMED = rf"(?:{_WEEKDAY},? )?(?:the )?"
_NAMED_ZH = rf"(?: ?\(?{_WEEK}[一二三四五六日天]\)?)?"
_DAY = r"(?<![\d.])(?P<day>\d{1,2})(?:st|nd|rd|th)?(?![\d:])"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_COUNT = rf"(?P<count>{NUMBER}|\ban?\b)"
_UNIT = r"(?P<unit>(?:day|week|fortnight|month)s?\b|天|个?(?:周|星期|礼拜)|个月)"
_LENGTH = f"{_COUNT} ?{_UNIT}"
_NEAR = {"today": 0, "tonight": 0, "今天": 0, "今晚": 0, "yesterday": -1, "昨天": -1, "大后天": 3}
_NEAR |= {"day after tomorrow": 2, "后天": 2, "tomorrow": 1, "明天": 1, "明早": 1, "明晚": 1}

_AMOUNT = rf"(?:\d{{1,2}}\.\d{{1,2}}|{NUMBER}|\ban?\b)"
DURATION = (
    rf"(?:(?P<half>half an hour|半个?(?:小时|钟头))"
    rf"|(?P<hours>{_AMOUNT})(?P<and_half> and a half|个半)?[ -]?个?"
    r"(?:(?:hours?|hrs?|h)(?![a-z])|小时|钟头)(?P<then_half> and a half|半)?"
    rf"(?: ?(?:and )?(?P<more>{NUMBER}) ?(?:min(?:ute)?s?\b|分钟?)?)?"
    rf"|(?P<minutes>{NUMBER})[ -]?(?:(?:min(?:ute)?s?|m)(?![a-z])|分钟))"
)
_EACH_DAY = r"(?:(?:a|per|each|every) |/ ?)(?:day|night|evening|morning|天)|daily|每天"
_DAILY = (
    rule(rf"{DURATION} ?(?:of \w+ )?(?:{_EACH_DAY})"),
    rule(rf"(?:(?:each|every) day|daily|每[天日晚]|一天)[^\d,;.后]{{0,16}}?{DURATION}"),
)
_TIME_LEFT = rule(
    r"(?:(?<=,) ?|\b(?:i(?:'ve)? )?(?:only )?(?:have|got) (?:only |about )?"
    rf"|(?:我|今晚|(?<=,))(?:今[晚天]|现在|[我还只就])*(?:有|剩下?)){DURATION}"
    r"(?: left| tonight| today| to (?:study|revise)|的?(?:时间|复习)|了)*(?=$|[,.;!])"
)


@dataclass(frozen=True)
class When:
    text: str
    day: date | None = None
    problem: Problem | None = None
    any_month: bool = False
    """Only the day of the month was given."""


def find_day(text: str, today: date) -> When | None:
    """The first day named in a text that is in lower case and in simplified script."""
    for form, read in _FORMS:
        if match := form.search(text):
            try:
                day = read(match, today)
            except ValueError, OverflowError:
                day = "impossible"
            if not isinstance(day, date):
                return When(match[0], problem=day)
            if problem := problem_with(day, today):
                return When(match[0], problem=problem)
            return When(match[0], day, any_month=read is _of_a_month and not match["which"])
    return None


def problem_with(day: date, today: date) -> Problem | None:
    return "past" if day < today else "distant" if (day - today).days > FURTHEST else None


def find_minutes(text: str) -> tuple[str, int] | None:
    """The words that give a time for each day, and its minutes."""
    match = _DAILY[0].search(text) or _DAILY[1].search(text)
    return match and (match[0], minutes_in(match))


def find_time_left(text: str) -> tuple[str, int] | None:
    """The words that give all the time there is, as "I have 3 hours" does, and its minutes."""
    match = _TIME_LEFT.search(text)
    return match and (match[0], minutes_in(match))


def minutes_in(duration: re.Match[str]) -> int:
    halves = sum(bool(duration[name]) for name in ("half", "and_half", "then_half"))
    minutes = 60 * _amount(duration["hours"]) + _amount(duration["more"] or duration["minutes"])
    return round(minutes + 30 * halves)


def find_shift(text: str) -> int:
    """The days in the first length of days or weeks, or none."""
    match = re.search(_LENGTH, text)
    return int(_amount(match["count"])) * _days_in(match["unit"]) if match else 0


def _amount(text: str | None) -> float:
    if not text:
        return 0
    if "." in text:
        return float(text)
    return 1 if text.lower() in ("a", "an") else read_number(text) or 0


def _days_in(unit: str) -> int:
    lengths = {"day": 1, "天": 1, "fortnight": 14, "month": 30, "个月": 30}
    return lengths.get(unit.removesuffix("s"), 7)


def _on(year: int | None, month: int, day: int, today: date) -> date:
    if year:
        return date(year + 2000 * (year < 100), month, day)
    years = [y for y in range(today.year - 1, today.year + 2) if day <= monthrange(y, month)[1]]
    days = [date(y, month, day) for y in years]
    return min(d for d in days if (today - d).days <= _JUST_PAST)


def _in_full(match: re.Match[str], today: date) -> date:
    month, year = match["month"], match["year"]
    number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else int(_amount(month))
    named = {"今": today.year, "明": today.year + 1}
    return _on(named.get(year) or int(year or 0), number, int(_amount(match["day"])), today)


def _in_figures(match: re.Match[str], today: date) -> date | Problem:
    first, second, year = int(match["first"]), int(match["second"]), int(match["year"] or 0)
    if first > 12:
        return _on(year, second, first, today)
    month_leads = second > 12 or first == second or (HAN.search(match.string) and not year)
    return _on(year, first, second, today) if month_leads else "ambiguous"


def _counted(match: re.Match[str], today: date) -> date:
    count, length = int(_amount(match["count"])), _days_in(match["unit"])
    return _months_on(today, count) if length == 30 else today + timedelta(count * length)


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _of_a_month(match: re.Match[str], today: date) -> date:
    day, which = int(_amount(match["day"])), match["which"] or ""
    following = which.startswith(("下", "next")) or (not which and day < today.day)
    return _months_on(today, following).replace(day=day)


def _of_a_week(match: re.Match[str], today: date) -> date:
    name, which = match["weekday"], match["which"] or match.groupdict().get("after") or ""
    weekday = (
        _WEEKDAYS.index(name[:3]) if name.isascii() else min("一二三四五六日天".index(name), 6)
    )
    gap = weekday - today.weekday()
    if which.strip() in ("", "coming", "this coming"):
        return today + timedelta(gap % 7 or 7)
    weeks = which.count("下") - which.count("上") + ("next" in which) - ("last" in which)
    return today + timedelta(gap + 7 * weeks if weeks else gap % 7)


def _vague(_match: re.Match[str], _today: date) -> date | Problem:
    return "vague"


def _near(match: re.Match[str], today: date) -> date:
    return today + timedelta(_NEAR[match[1]])


_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], date | Problem]]] = [
    (rule(form), read)
    for form, read in (
        (r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)", _in_full),
        (
            rf"(?:(?P<year>\d{{4}}|今|明) ?年 ?)?(?P<month>{NUMBER}) ?月份? ?"
            rf"(?P<day>{NUMBER}) ?[号日]?{_NAMED_ZH}",
            _in_full,
        ),
        (rf"{_NAMED}(?<!ter )(?<!ters ){_DAY}[ -]?(?:of )?{_MONTH}{_YEAR}", _in_full),
        (rf"(?:{_WEEKDAY},? )?{_MONTH} ?(?:the )?{_DAY}{_YEAR}", _in_full),
        (
            rf"{_NAMED}(?<![\d./-])(?P<first>\d\d?)(?:/|[.-](?=\d\d?[.-]20\d\d|\d\d? ?[号日考]))"
            r"(?P<second>\d\d?)(?:[/.-](?P<year>20\d\d|\d\d))?(?![\d/])[号日]?",
            _in_figures,
        ),
        (
            rf"(?:\bin (?:about |just |only )?|还[有剩]下?|只剩下?|再过) ?{_LENGTH}(?:'? time)?",
            _counted,
        ),
        (
            rf"{_LENGTH}(?: (?:from (?:now|today)|away|left|to go)|(?= until| till)|[以之]?后)",
            _counted,
        ),
        (
            rf"(?P<which>下个?月|这个?月|本月)?(?<!第)(?P<day>{NUMBER}) ?[号日]{_NAMED_ZH}",
            _of_a_month,
        ),
        (
            rf"(?:{_WEEKDAY},? (?:the )?|\bthe )(?P<day>\d\d?)(?:st|nd|rd|th)\b"
            r"(?! (?:chap|sec|lec|ed|cent))(?: (?:of )?(?P<which>next|this) month)?",
            _of_a_month,
        ),
        (
            r"(?:(?P<which>this coming|this|coming|next(?: week)?|last),? (?:on )?)?"
            rf"(?P<weekday>{_WEEKDAY})(?: (?:of )?(?P<after>next|this) week)?",
            _of_a_week,
        ),
        (
            rf"(?P<which>下下?|上|这|本)?个?{_WEEK}(?:的?{_WEEK})?(?P<weekday>[一二三四五六日天])",
            _of_a_week,
        ),
        (rf"(?:the )?({'|'.join(_NEAR)})", _near),
        (
            rf"(?:next|this) (?:week(?:end)?|month)|(?<=in ){_MONTH}|[下这本]个?(?:{_WEEK}末?|月)"
            rf"|{NUMBER}月[份底初中]?|月底",
            _vague,
        ),
    )
]
