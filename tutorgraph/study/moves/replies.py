"""Which questions a message answers, if it is an answer at all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rapidfuzz import fuzz

from tutorgraph.study.marking import LONGEST_ANSWER, mark
from tutorgraph.study.marking.choices import read_letters, reads_as_words
from tutorgraph.study.marking.notation import plain
from tutorgraph.study.marking.phrasing import GIVING_UP, bare, unpunctuated
from tutorgraph.study.marking.wording import said_truth
from tutorgraph.study.messages.numerals import read_number
from tutorgraph.study.messages.reader import Words
from tutorgraph.study.messages.vocabulary import PLEASANTRY
from tutorgraph.text import rule


@dataclass(frozen=True)
class Asked:
    kind: Literal["choice", "multi", "truefalse", "fill", "short"]
    options: Sequence[str] = ()
    key: Sequence[str] = ()
    """The right answer is never taken for chat, though it may be "thank you"."""


_LONGEST_SHEET = 20_000
_LONGEST_FILL = 12  # words
_NEAR_SPELLING = 82
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: " "}
_LABEL = rule(
    r"(?P<named>(?:(?:and )?\b(?:for|on) )?(?:\b(?:q|question|number)|#) ?(?P<a>\d{1,3})(?!\d)"
    r"|(?:and )?\bfor (?P<b>\d{1,3})(?=[ ,:])"
    r"|第 ?(?P<c>\d{1,3}|[一二三四五六七八九十]{1,3}) ?[道小]?[题題]|(?P<d>\d{1,3})[题題])"
    r"(?:[.,:)、-](?!(?<=[.-])\d)| is\b| =)? ?"
    r"|(?<![\d.^/*+=(_-])(?:\((?P<e>\d{1,3})\)|(?P<f>\d{1,3})(?:\)|[.:、](?!\d)| - (?!\d)))[ ]?"
    r"|(?<![\d.^/*+=(_-])(?P<loose>\d{1,3})(?:[-=](?=[a-z]+\b)| is | |(?=[^\W\d]|[√×✓✗?]))",
    re.IGNORECASE,
)
_SHEET_OPENING = rule(
    r"(?:(?:ok|so|i think|(?:my )?answers?(?: are)?|here you go|(?:我的)?答案是?"
    r"|我[觉覺]得)[\s,:]*)*",
    re.IGNORECASE,
)
_LETTER_RUN = rule(r"(\d{1,3})[-~](\d{1,3})[ .:]*([a-hA-H][a-hA-H ]+)")
_LETTER_FOR = rule(r"\b([a-h]|true|false) for (?:q|question )?(\d{1,3})\b", re.IGNORECASE)
_BLANK = rule(r"[-?_]*|skip|pass|跳[过過]", re.IGNORECASE)
_CHATTER = Words(
    f"{PLEASANTRY}|k+|huh|sure|hold on|brb|gotta go|(?:one|a) (?:sec|min|moment)|interesting"
    "|continue|go on|ready|help|again|what|why|how|really|let me (?:think|see)|nice one|damn"
    "|good(?: question| one| point)?|yes please|no thanks|this sucks|i (?:hate|love) .{1,30}"
    "|明白|等等|等一下|稍等|继续|原来如此|有道理|让?我再?想想|[好棒]了|厉害|不错|救命|好累?|啥"
    "|我先?去.{1,6}了"
)
_CHAT = rule(rf"(?:(?>sorry,? i .{{0,30}}|{_CHATTER.source})[ ,.!?]*)+|[^\w√×✓✗∅∞]*")
_REQUEST = rule(
    r"^(?:(?:ok(?:ay)?|wait|so|but|and|hmm+|um+|sorry|hey|also|actually|now|hold on"
    r"|thanks)\b[ ,.]*)*"
    r"(?:(?:can|could|would|will|do|did) (?:you|u|i|we)\b|please\b(?! ?$)|let'?s\b|remind me"
    r"|(?:explain|define|clarify|elaborate|rephrase|summari[sz]e)\b"
    r"|(?:repeat|translate) (?:th|it|q)"
    r"|(?:give|tell|show|teach|help|quiz|test|ask|walk) me\b|(?:go|switch) (?:back|to)\b"
    r"|make (?:me|it (?:easier|harder)|(?:some |a |\d+ )?(?:flash ?cards|notes|mind ?map|quiz))"
    r"|(?:what|which) (?:page|chapter|section|question)\b|remember (?:that )?(?:i|my)\b"
    r"|my (?:exam|test) "
    r"|(?:is|are|does) (?!it\b|the answer)\w+ \w+ \w|(?:flash ?cards|mind ?map|examples?)$"
    r"|(?!which is why)(?:wh?at|why|how|who|where|when|which)"
    r"(?:'s|s\b| (?:am|is|are|was|were|do|does|did|can|could|would"
    r"|should|will|not|about|many|much|come|so)(?:n'?t)?\b)"
    r"|(?:hint|skip) (?:q|question )?\d+$"
    r"|is (?:this|that|it) (?:on the|going to|important|ok|true that|possible)"
    r"|(?:\w+ |a few )?more(?: questions?| please)?$|another(?: one| question| quiz)?$"
    r"|(?:a (?:bit|little) )?(?:harder|easier)(?: ones?| questions?| please)+$"
    r"|in (?:english|chinese)"
    r"|(?:this|that|it|these)(?:'s| is| are| was| one is) (?:too |so |really )?"
    r"(?:hard|easy|confusing)$)"
    r"|\bi(?: still| really| just)? (?:do ?n'?o?t|can'?t|didn'?t) (?:really |quite )?"
    r"(?:get|understand|follow|see (?:why|how)|know (?:what|how|why))"
    r"|\bi(?:'?m| am) (?:still |so |a bit )?(?:confused|lost|tired|not sure what)"
    r"|\bi (?:need|want(?! to say)|have (?:a question|to go)"
    r"|haven'?t (?:learn|stud|read|cover)\w+)\b"
    r"|\b(?:can|could) you (?:explain|give|tell|show)"
    r"|(?:^|我.{0,4}|还是|[听看搞题个])[不没](?:太|怎么|是很)?[听看搞]?(?:懂|明白|理解)"
    r"|[不没]太?(?:懂|明白)[啊呀]?$|[干做]什么|^这.{0,3}[哪会]|[几\d]+[道个]?题$|[周天号日].?考试$"
    r"|什么意思|啥意思|(?:解释|讲解|说明|介绍|翻译)一?下"
    r"|讲讲|讲一[下讲]|^请(?!求)|^解释(?![器型性变])|[帮给教考]我|举个?例子?$|^再(?:来|出|讲|说)"
    r"|^(?:能不能|你能|可不可以)"
    r"|^(?:为什么|为啥|什么是|什么叫|怎么|如何)|(?:是什么|是啥|为什么|怎么[做算办]|区别)[呢啊]?$"
    r"|^太[难简]|^好难|^用[中英]文|^换[一个道]"
)
_QUESTION = rule(
    r"(?:^|[,.;] )(?:what|why|how|who|where|when|which|does|do|did|are|can|should|is(?! it))\b.*\?$"
    r"|\b(?:what|why|how|mean(?:s|ing)?)\b[^?]*\?(?!.*because).{0,30}$"
    r"|(?:什么|怎么|如何|哪|多少|几|啥"
    r"|是不是.{8}).*(?:呢$|\?(?!.*因为).{0,15}$)"
    r"|^(?![是选]|答案|应该)[^,]{8,}吗\??$"
)
_ABOUT_US = rule(r"\b(?:i|me|my|you|your|we|question|quiz)\b(?=.* |$)|[我你]|这[道个]?题")
_LETTER_FIRST = rule(r"\(?([a-z])(?:[).:,]| -| or [a-z]$|还是[a-z]$|或[a-z]$)|not ([a-z])$")
_TRUTH_FIRST = rule(r"(?:true|false|对|错|正确|错误)[,.;: -]")


def read_answers(text: str, questions: Sequence[Asked], current: int) -> dict[int, str]:
    """The text of each answer in a message, by the index of its question."""
    text = text.strip()
    asked = questions[current] if 0 <= current < len(questions) else None
    if asked and is_expected(text, asked):
        return {current: text}
    if len(text) <= _LONGEST_SHEET:
        sheet = (
            text.translate(_NARROW).replace("**", "") if "\n" in text else text.translate(_NARROW)
        )
        numbered = _numbered(_numbers_first(sheet), questions, current)
        if numbered is not None:
            return numbered
        if in_order := _in_order(sheet, questions[current:]):
            return dict(enumerate(in_order, start=current))
    return {current: text} if asked and _is_answer(text, asked) else {}


def is_expected(text: str, asked: Asked) -> bool:
    """Whether the text is an option or the key, to the letter."""
    expected = map(_spelling, [*asked.options, *asked.key])
    return len(text) <= LONGEST_ANSWER and _spelling(text) in expected


@lru_cache(1024)  # the options of an open question are read again on every turn
def _spelling(words: str) -> str:
    return unpunctuated(plain(words)).lower().replace(" ", "")


def _numbers_first(text: str) -> str:
    """Respell "A for 1 and C for 2", "1-3 ABC" and "skip 2" with a number before each answer."""
    if run := _LETTER_RUN.fullmatch(text):
        letters = run[3].replace(" ", "")
        if len(letters) == int(run[2]) - int(run[1]) + 1:
            return " ".join(f"q{n} {letter}" for n, letter in enumerate(letters, int(run[1])))
    if not re.sub(r"\band\b|[\s,;.]", "", _LETTER_FOR.sub("", text)):
        return _LETTER_FOR.sub(r"q\2 \1", text)
    return re.sub(r"(?<=[,;] )skip (\d{1,3})\b", r"q\1 skip", text)


def _numbered(text: str, questions: Sequence[Asked], current: int) -> dict[int, str] | None:
    """None where the message does not number its answers."""
    labels = list(_labels(text, questions))
    if not labels:
        return None
    ends = [label.start() for _, label in labels[1:]] + [len(text)]
    bodies = {
        index: re.sub(r"\sand$", "", text[label.end() : end].strip(" \t\r\n,;、。"))
        for (index, label), end in zip(labels, ends, strict=True)
    }
    for index, body in bodies.items():  # "1A 2C, and what is osmosis?"
        head, _, tail = body.partition(", ")
        if _is_mark(head, questions[index]) and _REQUEST.search(tail.lower()):
            bodies[index] = head
    answers = {
        index: body
        for index, body in bodies.items()
        if not _BLANK.fullmatch(body) and _is_answer(body, questions[index], numbered=True)
    }
    first_index, first = labels[0]
    if first["named"]:
        return answers
    is_written = current < len(questions) and questions[current].kind in ("fill", "short")
    if first["loose"] and len(labels) == 1:
        could_be_a_measure = is_written and re.fullmatch(r"\d+ ?(?:[ACFT]|[a-z])", text)
        is_closed = _is_mark(bodies[first_index], questions[first_index])
        is_option = is_expected(bodies[first_index], questions[first_index])
        return answers if (is_closed or is_option) and not could_be_a_measure else None
    unread = any(i not in answers and not _BLANK.fullmatch(body) for i, body in bodies.items())
    is_own_list = len(labels) > 1 and first_index == 0 and (unread or max(bodies) < current)
    is_own_list |= (
        len(labels) > 1
        and first_index < current
        and not any(_is_mark(body, questions[index]) for index, body in bodies.items())
    )
    return None if is_written and is_own_list else answers or None


def _labels(text: str, questions: Sequence[Asked]) -> Iterator[tuple[int, re.Match[str]]]:
    """The question numbers in a message, leaving out numbers that are part of an answer."""
    opening = _SHEET_OPENING.match(text)
    seen: list[int] = []
    body_start = opening.end() if opening else 0
    for label in _LABEL.finditer(text):
        digits = next(label[name] for name in (*"abcdef", "loose") if label[name])
        index = (read_number(digits) or 0) - 1
        body = text[body_start : label.start()]
        if not 0 <= index < len(questions) or index in seen:
            continue
        if seen and not _ends_an_answer(body, label, index - seen[-1], questions[seen[-1]]):
            continue
        if not seen and body.strip():
            return
        seen.append(index)
        body_start = label.end()
        yield index, label


def _ends_an_answer(body: str, label: re.Match[str], step: int, asked: Asked) -> bool:
    if not body.strip():
        return "\n" in body
    if label["named"] or _is_mark(body.strip(" \r\n,;、。").removesuffix(" and"), asked):
        return True
    if body.rstrip(" ").endswith("\n"):
        return not label["loose"] or (step == 1 and label[0].endswith(" "))
    is_apart = body[-1] in " ,;、。" and body.rstrip()[-1] not in "=+-*/×^<>("
    if label["loose"]:
        is_letter = re.match(r"(?:[A-E]{1,4}|true|false)(?:$|[\s,;])", label.string[label.end() :])
        return is_apart and step == 1 and bool(is_letter)
    return is_apart and step > 0 and label.end() < len(label.string)


def _in_order(text: str, waiting: Sequence[Asked]) -> list[str]:
    """Answers with no numbers: "A C B", "ACB", "对错对", or one to a line."""
    if len(waiting) < 2 or len(text) > LONGEST_ANSWER:
        return []
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    words = re.split(r"[\s,;/、]+", bare(plain(text)))
    if waiting[0].kind == "multi" and len(lines) == 1:
        is_one_set = all(len(word) == 1 for word in words) or len(words) == 1
        if is_one_set and _is_mark(" ".join(words), waiting[0]):
            return []
    run = list(words[0]) if len(words) == 1 and not reads_as_words(words[0]) else []
    for pieces in (words, run):
        if 1 < len(pieces) <= len(waiting) and all(map(_is_mark, pieces, waiting, strict=False)):
            return pieces
    for pieces in (lines, re.split(r" ?[,;] ?", text)):
        if not 1 < len(pieces) <= len(waiting) or not all(
            map(_is_answer, pieces, waiting, strict=False)
        ):
            continue
        # "B, water moves out" and two lines of working are each one answer.
        closed = list(map(_is_mark, pieces, waiting, strict=False))
        is_terse = all(len(piece.split()) <= 2 and "=" not in piece for piece in pieces)
        is_full = len(pieces) == len(waiting) and pieces is lines
        if sum(closed) > 1 or (is_full and is_terse and waiting[0].kind != "short"):
            return pieces
    return []


def _is_mark(text: str, asked: Asked) -> bool:
    """Whether the text is just the letters, or the true or false, that this question takes."""
    if asked.kind in ("fill", "short") or len(text) > 40:
        return False
    said = bare(plain(text))
    if asked.kind == "truefalse":
        return said_truth(said) is not None or len(read_letters(said, len(asked.options))) == 1
    letters = read_letters(said, len(asked.options) or 4)
    return len(letters) == 1 or (asked.kind == "multi" and bool(letters))


def _is_answer(text: str, asked: Asked, *, numbered: bool = False) -> bool:
    if len(text) > LONGEST_ANSWER:
        return asked.kind == "short"
    whole = plain(text).lower()
    if _is_mark(text, asked) or is_expected(text, asked):
        return True
    if GIVING_UP.fullmatch(unpunctuated(whole)):
        return numbered
    is_symbol = asked.kind == "fill" and re.fullmatch("[a-zA-Z]|OH", text)
    is_aside = (
        _CHAT.fullmatch(whole) or _REQUEST.search(whole.rstrip(".?! ")) or _QUESTION.search(whole)
    )
    if is_aside and not is_symbol:
        return False
    said = bare(whole)
    if asked.kind == "short":
        return True
    if asked.kind == "fill":
        is_brief = len(re.findall(r"[a-z]{2,}|[\u4e00-\u9fff]{1,2}", said)) <= _LONGEST_FILL
        return bool(re.search(r"\d", said) or (is_brief and not _ABOUT_US.search(said[:-1])))
    if asked.kind == "truefalse":
        return bool(_TRUTH_FIRST.match(said) or said_truth(said) is not None)
    if asked.kind == "choice" and len(read_letters(said, len(asked.options))) > 2:
        return False  # a run of answers that does not fit the questions left
    return _picks_an_option(text, said, asked.options)


def _picks_an_option(text: str, said: str, options: Sequence[str]) -> bool:
    lettered = _LETTER_FIRST.match(said)
    if read_letters(lettered[1] or lettered[2] if lettered else said, len(options)):
        return not reads_as_words(said)
    if options and mark(text, options[0], options).verdict != "unsure":
        return True
    spellings = (plain(option).lower().removeprefix("the ") for option in options)
    return any(fuzz.ratio(said.removeprefix("the "), each) >= _NEAR_SPELLING for each in spellings)
