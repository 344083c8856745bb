"""Mark schemes as papers print them: lists, runs of letters, tables, or a line after a question."""

import re
from collections.abc import Iterator

from tutorgraph.study.marking.choices import read_letters
from tutorgraph.study.marking.notation import plain
from tutorgraph.study.past_papers.layout import NUMBERED, SECTION, number_of, split_marks
from tutorgraph.text import rule

ANSWER_LABEL = rule(
    r"[【\[](?:参考|參考|正确|正確)?答案[】\]][:：]?"
    r"|(?<!\S)(?:参考|參考|正确|正確)?答案 ?[:：]|^答[:：]"
    r"|(?:^|(?<=  ))(?i:(?:correct |model )?answers?|ans\.?|key) ?[:：]|(?<= )Answer:",
    re.MULTILINE,
)
EXPLANATION_LABEL = rule(
    r"[【\[](?:解析|分析|详解|詳解|解答)[】\]][:：]?|(?<!\S)(?:解析|详解|詳解) ?[:：]|^解 ?[:：]"
    r"|^(?i:explanation|solution|rationale) ?:|(?<= )Explanation:",
    re.MULTILINE,
)
_HEADING = rule(
    r"[#【\s]*(?:[^.?？。]{0,50}[-–—:：] ?)?"
    r"(?:answers?(?: key)?|(?:model |suggested )answers|solutions|key)"
    r"(?: (?:and|to|for|&) [\w ]{1,30})?[:：】]?"
    r"|[^.?？。]{0,50}(?:mark(?:ing)? scheme|answer key)[^.?]{0,30}"
    r"|[^。，？]{0,30}(?:[参參]考答案|答案[与與及和]?解析|[评評]分[标標][准準])[^。，？]{0,12}"
    r"|[#【\s]*答案[:：】]?",
    re.IGNORECASE,
)
_RANGE = rule(
    r"(?<!\d)(\d{1,3}) ?[-–—~～－至]{1,2} ?(\d{1,3})[ .．:：、]*((?:[A-H][ ,，、]*){2,60})"
)
_PAIR = rule(
    r"(\d{1,3}) ?[.．、:：)）-]? ?\(?([A-H]{1,5}|[a-h]|[TF√×对错]|[Tt]rue"
    r"|[Ff]alse)\)?[\s,，;；.。]*"
)
_NEXT_ON_THE_LINE = rule(r"(?<=[\s;；])(\d{1,3})(?:[.)] |[．、]|\.(?=[^\d\s]))")
_LISTED = rule(r"1[.)．、] ?\S.*\s2[.)．、]")
_LOOSE = rule(r"(\d{1,3})(?:\s+|(?=[a-h]\b[).]? ))")
_LEADING_LETTERS = rule(
    r"[(（]?((?:[A-HＡ-Ｈ](?:[ ,，、和]|and)*){1,8}|[a-h])"
    r"(?:[)）.．。:：;；,，]|\s*$|\s+[-–—(（]|\s*\n|\s\s"
    r"|\s*(?=[\u4e00-\u9fff【]))"
)
_CONCLUDES = rule(
    r"(?:(?:故|[应應]|所以)[选選]|(?:[Tt]he"
    r"|[Cc]orrect) answer is)\s*[:：]?\s*[$(]?([A-H]{1,5})\b(?<!is A(?= [a-z]))"
)


def split_off_scheme(lines: list[str]) -> tuple[list[str], list[str]]:
    """The paper, and the scheme that ends it: a heading after which the numbers start again."""
    last, heading = 0, None
    for place, line in enumerate(lines):
        label = NUMBERED.match(line)
        if last and not label and len(line) < 100 and _HEADING.fullmatch(line):
            heading = place if heading is None else heading
        elif last and heading is None and (lead := ANSWER_LABEL.match(line)):
            rest = line[lead.end() :].strip()
            if _RANGE.match(rest) or len(_pairs(rest)) > 1 or (last > 1 and _LISTED.match(rest)):
                return lines[:place], [rest, *lines[place + 1 :]]
        elif heading is not None and (first := _first_number(line)):
            if first <= last:
                return lines[:heading], lines[heading + 1 :]
            heading = None
        if label and (label.lastgroup not in ("bare", "tight") or number_of(label) == last + 1):
            last = number_of(label)
    return lines, []


def _first_number(line: str) -> int | None:
    found = re.match(r"[|#\s]*(?:(?:[题題][号號]|Q\w*|No\.|第)[|\s.]*)?(\d{1,3})(?!\d)", line)
    return int(found[1]) if found else None


def read_entries(lines: list[str]) -> dict[int, list[str]]:
    """The scheme's entries by question number. Sections that count from 1 give a number several."""
    entries: list[tuple[int, list[str]]] = []
    is_open = False
    for line in _without_tables(lines):
        last = entries[-1][0] if entries else 0
        if several := _ranges(line) or _pairs(line):
            entries += [(number, [text]) for number, text in several]
            is_open = len(several) == 1
            continue
        label = NUMBERED.match(line) or _LOOSE.match(line)
        if label and label.lastgroup == "tight" and is_open:  # a line of working, such as "2.5 kg"
            label = None
        number = number_of(label) if label else 0
        rest = line[label.end() :] if label else line
        is_next = number == last + 1 or (number > last and NUMBERED.match(line))
        if label and number == last and is_open and re.match(r"[(（]?\w{1,3}[)）]|[a-h]\b", rest):
            entries[-1][1].append(rest)
        elif label and (is_next or not is_open or (number == 1 and entries[-1][1][0][1:] == "")):
            entries += [(n, [text]) for n, text in _on_one_line(number, rest)]
            is_open = True
        elif SECTION.match(line):
            is_open = False
        elif is_open:
            entries[-1][1].append(line)
    return _by_number(entries)


def _by_number(entries: list[tuple[int, list[str]]]) -> dict[int, list[str]]:
    by_number: dict[int, list[str]] = {}
    for number, body in entries:
        by_number.setdefault(number, []).append("\n".join(body).strip())
    return by_number


def _on_one_line(number: int, text: str) -> Iterator[tuple[int, str]]:
    """Entries that share a line: "13. 4   14. x = 2"."""
    start = 0
    for label in _NEXT_ON_THE_LINE.finditer(text):
        before = text[start : label.start()]
        if (
            int(label[1]) == number + 1
            and 0 < len(before.strip()) < 40
            and before.strip()[-1] != "="
        ):
            yield number, before
            number, start = number + 1, label.end()
    yield number, text[start:]


def _ranges(line: str) -> list[tuple[int, str]]:
    entries: list[tuple[int, str]] = []
    for first, last, letters in _RANGE.findall(line):
        numbers = range(int(first), int(last) + 1)
        groups = re.findall("[A-H]+", letters)
        keys = groups if len(groups) == len(numbers) else list("".join(groups))
        # With a letter too few or too many, there is no telling whose key is whose.
        entries += zip(
            numbers, keys if len(keys) == len(numbers) else [""] * len(numbers), strict=True
        )
    return entries + _pairs(_RANGE.sub("", line).strip()) if entries else []


def _pairs(line: str) -> list[tuple[int, str]]:
    if _PAIR.sub("", line):
        return []
    return [(int(number), key) for number, key in _PAIR.findall(line)]


def _without_tables(lines: list[str]) -> Iterator[str]:
    """Each cell of a table that runs across, or row of one that runs down, as a numbered line."""
    across: list[str] = []
    roles: list[str] = []
    for line in lines:
        if re.fullmatch(r"[|:\s-]+", line):
            continue
        is_ruled = "|" in line[:1] or "\t" in line or " | " in line
        cells = re.split(r" *[|\t] *" if is_ruled else r"\s+", line.strip("| "))
        numbers = cells[1:] if not cells[0].isdecimal() else cells
        if len(numbers) > (1 if is_ruled or numbers != cells else 2) and _count_up(numbers):
            across = numbers
        elif across and line:
            keys = cells[-len(across) :] if 0 <= len(cells) - len(across) <= 1 else []
            yield from (f"{number}. {key}" for number, key in zip(across, keys, strict=False))
            yield "#"
            across = []
        elif is_ruled and re.match(r"(?i)q(?:uestion)?\b|no\b|[题題][号號]", cells[0]):
            roles = cells
        else:
            yield from _row(cells, roles) if is_ruled and re.match(r"Q?\d", cells[0]) else [line]


def _count_up(cells: list[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 4 for cell in cells):
        return False
    return [int(cell) for cell in cells] == list(range(int(cells[0]), int(cells[0]) + len(cells)))


def _row(cells: list[str], roles: list[str]) -> Iterator[str]:
    if _pairs(" ".join(cells)):
        yield " ".join(cells)
        return
    number, part = re.sub(r"\D.*", "", cells[0].lstrip("Q")), cells[0].lstrip("Q0123456789. ")
    text = f"{number}. {f'({part})' if part.isalpha() else part}"
    for place, cell in enumerate(cells[1:], start=1):
        role = roles[place] if place < len(roles) else ""
        if re.match(r"(?i)marks?$|points?$|分值?", role):
            text += f" [{cell} marks]" if cell.isdecimal() else ""
        elif cell:
            text += f" {cell}" if place == 1 else f"\nExplanation: {cell}"
    yield text


def read_entry(entry: str, options: list[str]) -> tuple[list[str], str, int | None]:
    """The key, the explanation and the marks that a scheme gives for one question."""
    label = ANSWER_LABEL.search(entry)
    before, entry = (entry[: label.start()], entry[label.end() :]) if label else ("", entry)
    answer, *explanations = EXPLANATION_LABEL.split(entry)
    explanations = [*EXPLANATION_LABEL.split(before)[1:], *explanations]
    answer, marks = split_marks(answer)
    explanation = "\n".join(each.strip() for each in explanations).strip()
    if not options:
        # With nothing else to go by, the worked solution is the key.
        key = [answer or explanation] if answer or explanation else []
        return key, explanation if answer else "", marks
    key, rest = _keyed_options(answer, options)
    if not key and (concluded := _CONCLUDES.findall(entry)):
        key = [options[index] for index in read_letters(concluded[-1], len(options))]
    return key, f"{rest}\n{explanation}".strip(), marks


def _keyed_options(answer: str, options: list[str]) -> tuple[list[str], str]:
    """The options that an entry names, and whatever else it says."""
    letters = _LEADING_LETTERS.match(answer) or re.match(r"([B-H]|A(?= [A-Z])) ", answer)
    if letters and (picks := read_letters(plain(letters[1]), len(options))):
        key = [options[index] for index in picks]
        rest = answer[letters.end() :].strip(" .)）\n")
        return key, "" if rest in key else answer[letters.end() :].strip()
    first, _, rest = answer.partition("\n")
    spelled = [
        each for each in options if each.casefold().strip(".") == first.casefold().strip(". ")
    ]
    return (spelled[:1], rest) if spelled else ([], answer)
