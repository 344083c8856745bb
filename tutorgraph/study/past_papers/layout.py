"""How exam papers are laid out: numbered questions, their parts, their options and their marks."""

import re
from dataclasses import dataclass, field

from tutorgraph.text import rule

Run = list[tuple[int, str]]  # questions numbered in one sequence, each with its text

_LARGEST_GAP = 12
_FURNITURE = rule(
    r"page \d+(?: of \d+)?|- ?\d+ ?-|\[?turn over\]?|©.*|[-*_=]{3,}|\.{6,}|<!--.*-->|blank page"
    r"|end of (?:the )?(?:paper|exam|test|questions|section \w)|[\[(]total.{0,30}[\])]"
    r"|.{0,20}第 ?\d+ ?[页頁][ ,，(（/]*(?:共 ?\d+ ?[页頁][)）]?)?",
    re.IGNORECASE,
)
_BOLD = rule(r"^([-#>| ]{0,8})\*\*([^*]+)\*\*|(?<=[|:：.)] )()\*\*(\w{1,5})\*\*")
_BULLET = rule(r"^\s*(?:> ?)*(?:[-*•] (?=\(?[A-Ha-h][.)]))?")
SECTION = rule(
    r"#|(?:section|part) (?:[a-z]|[ivx]+|\d|one|two|three)\b(?![^:：]{0,60}[?？])"
    r"|[一二三四五六七八九十]+ ?[、.．]|第 ?[一二三四ⅠⅡⅢIV]+ ?(?:卷|部分)",
    re.IGNORECASE,
)
NUMBERED = rule(
    r"(?:#+ )?(?:(?:Q|Question|QUESTION|Problem)\.? ?(?P<named>\d{1,3})\b[.:：)]?"
    r"|第 ?(?P<chinese>\d{1,3}) ?[题題][.．:：、]?"
    r"|(?P<dotted>\d{1,3}) ?(?:\\?[.．](?!\d{1,3}(?!\d))|．(?=\d)|[、)）]|[:：](?!\s?\d))"
    r"|(?P<tight>\d{1,3})\.(?=\d)"
    r"|(?P<bare>\d{1,3})(?=\s+[A-Z_$“\"\u4e00-\u9fff]|\s*[(（][a-z][)）]))\s*"
)
_ENDS = rule(r"__[.。]?$|[。？]$")
_MARKS = rule(
    r"[(（\[【]\s*(?:本小?[题題](?:[满滿]分|共)?)?\s*(\d{1,2})\s*(?:marks?|points?|pts?"
    r"|分)\s*[)）\]】]"
    r"|(?<!\S)\[(\d{1,2})\](?=[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_OPTION_STYLES = [
    rule(style, re.MULTILINE)
    for style in (
        r"(?<![A-Za-z\\{_^(（])([A-HＡ-Ｈ]) ?[.．]",
        r"[(（]([A-H])[)）]",
        r"(?<!\S)([A-H])[)）]",
        r"(?<!\S)([A-H])[、:：]",
        r"^([A-H])[ \t]",
        r"(?:^|(?<=  )|(?<=\t))([A-H])[ \t]",
        r"(?<!\S)\(?([a-h])[.)]",
    )
]
_SETS_A_TASK = rule(
    r"[?？]|^(?:explain|describe|calculate|define|state|name|find|give|solve|show|write|draw|what"
    r"|why|how|suggest|use|work out|simplify|expand|factori[sz]e)\b",
    re.IGNORECASE,
)
_PART_NAMES = (
    "abcdefgh",
    ("i", "ii", "iii", "iv", "v", "vi"),
    "123456789",
    "ⅠⅡⅢⅣ",
    ("I", "II", "III"),
)
_PART = r"(?:[(（]\s?(\w{1,3})\s?[)）]|([a-h]|[iv]{1,3})[.)](?=\s))"
_PART_ON_A_LINE = rule(rf"^[ \t]*{_PART}", re.MULTILINE)
_PART_INLINE = rule(rf"(?<![a-zA-Z_^]){_PART}")


def clean_lines(text: str) -> list[str]:
    """The lines of a paper without page numbers and the bold type of labels."""
    lines = (_BOLD.sub(r"\1\2\4", line.strip("\ufeff").strip()) for line in text.splitlines())
    return [_BULLET.sub("", line) for line in lines if not _FURNITURE.fullmatch(line)]


def number_of(label: re.Match[str]) -> int:
    return int(label[label.lastindex or 0])


@dataclass
class _Numbering:
    """Tells a question's number from those of a list inside it."""

    runs: list[list[tuple[int, list[str]]]] = field(default_factory=list)
    is_open: bool = False  # whether lines still belong to the last question
    style: str | None = None
    listed: int = 0  # the last number of a list inside the open question
    has_options: bool = False

    def read(self, line: str) -> None:
        label = NUMBERED.match(line)
        if label and self.starts_a_question(label):
            number = number_of(label)
            if not self.runs or number <= self.runs[-1][-1][0]:
                self.runs.append([])
            self.runs[-1].append((number, [line[label.end() :]]))
            self.is_open, self.listed = True, 0
            self.style = "dotted" if label.lastgroup == "tight" else label.lastgroup
            self.has_options = bool(re.search(r"\sC[.．)]", line))
        elif (not label or line[0] == "#") and SECTION.match(line):
            self.is_open = False
        elif self.is_open:
            self.runs[-1][-1][1].append(line)
            self.has_options |= bool(
                re.match(r"\(?[A-D][.．)、 ](?![a-z]+ \w+ \w+ \w+)|【?答案|Answer", line)
            )
            self.listed = number_of(label) if label else self.listed if line else 0

    def starts_a_question(self, label: re.Match[str]) -> bool:
        number, style = number_of(label), label.lastgroup
        last = self.runs[-1][-1][0] if self.runs else 0
        if style == "tight":  # "3.1+1=?" is question 3, but a line may also start with 3.1 kg
            has_ended = (
                not self.is_open or self.has_options or _ENDS.search(self.runs[-1][-1][1][-1])
            )
            return bool(has_ended and number == last + 1 and self.style == "dotted")
        if not self.is_open:
            return style != "bare" or number in (1, last + 1)
        if style != self.style:
            return style in ("named", "chinese") or (self.style == "bare" and number == 1)
        if number == self.listed + 1 and not self.has_options and (self.listed or number == 1):
            return number == 1 and self.follows_instructions()
        gap = 1 if style == "bare" else _LARGEST_GAP
        return last < number <= last + gap or (number == 1 and style != "bare")

    def follows_instructions(self) -> bool:
        """A list cannot be inside a question that has ended in a blank line and asked nothing."""
        lines = self.runs[-1][-1][1]
        return len(self.runs) == 1 and not lines[-1] and not re.search("[:：?？]", lines[0][-3:])


def numbered_runs(lines: list[str]) -> list[Run]:
    numbering = _Numbering()
    for line in lines:
        numbering.read(line)
    return [[(number, "\n".join(body).strip()) for number, body in run] for run in numbering.runs]


def split_marks(text: str) -> tuple[str, int | None]:
    marks = sum(int(found[1] or found[2]) for found in _MARKS.finditer(text))
    return _MARKS.sub("", text).strip(), marks or None


def split_options(body: str, entry: str) -> tuple[str, list[str]]:
    """A question's text and its options. Its scheme entry helps to tell options from parts."""
    labels = max((_lettered(body, style) for style in _OPTION_STYLES), key=len)
    on_own_lines = all(body[label.start() - 1 : label.start()] == "\n" for label in labels)
    if len(labels) < (2 if on_own_lines and labels and labels[0][0][-1] not in " \t" else 3):
        return body, []
    ends = [label.start() for label in labels[1:]] + [len(body)]
    options = [body[label.end() : end].strip() for label, end in zip(labels, ends, strict=True)]
    options[-1] = options[-1].partition("\n\n")[0].strip()
    if labels[0][1] == "a":
        has_tasks = any(_SETS_A_TASK.search(each) or _MARKS.search(each) for each in options[:-1])
        is_keyed_by_letter = re.fullmatch(
            r"(?:\w+:)?\W*[a-hA-H]\W*", entry.strip().partition("\n")[0]
        )
        is_keyed_by_part = len(split_parts(entry, inline=True)[1]) > 1
        if not is_keyed_by_letter and (has_tasks or is_keyed_by_part or len(options) < 3):
            return body, []
    return (body[: labels[0].start()].strip(), options) if all(options) else (body, [])


def _lettered(body: str, style: re.Pattern[str]) -> list[re.Match[str]]:
    """The longest chain of labels A, B, C..., and of equals the last: a stem may hold "A." too."""
    best: list[re.Match[str]] = []
    chain: list[re.Match[str]] = []

    def starts_a_line(label: re.Match[str]) -> bool:
        return body[label.start() - 1 : label.start()] in ("\n", "")

    for label in style.finditer(body):
        place = (ord(label[1]) - 1) % 32  # the same for A, a and Ａ
        is_in_an_option = chain and starts_a_line(chain[0]) and not starts_a_line(label)
        if place == 0 and not is_in_an_option:
            chain = [label]
        elif place == len(chain):
            chain = [*chain, label]
        elif 0 < place < len(chain) and starts_a_line(label) and not starts_a_line(chain[place]):
            chain = [*chain[:place], label]
        best = chain if len(chain) >= len(best) else best
    return best


def split_parts(body: str, *, inline: bool = False) -> tuple[str, dict[str, str]]:
    """A question's stem, and its outermost parts by name."""
    labels = list((_PART_INLINE if inline else _PART_ON_A_LINE).finditer(body))
    firsts = (names for label in labels for names in _PART_NAMES if _name(label) == names[0])
    names = next(firsts, ())
    chain: list[re.Match[str]] = []
    for label in labels:
        if len(chain) < len(names) and _name(label) == names[len(chain)]:
            chain.append(label)
    if len(chain) < (1 if inline else 2):
        return body, {}
    ends = [label.start() for label in chain[1:]] + [len(body)]
    # A scheme repeats a part's name for each part within it: (b)(i), then (b)(ii).
    parts = {
        _name(label): body[label.end() : end].replace(f"\n{label[0]}", "\n").strip()
        for label, end in zip(chain, ends, strict=True)
    }
    return body[: chain[0].start()].strip(), parts


def _name(label: re.Match[str]) -> str:
    return label[1] or label[2]
