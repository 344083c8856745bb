"""What a message means while a quiz is open. Side questions and chat are no move at all."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tutorgraph.study.marking.notation import plain
from tutorgraph.study.marking.phrasing import GIVING_UP, unpunctuated
from tutorgraph.study.messages.numerals import NUMBER, ORDINALS, read_place
from tutorgraph.study.messages.vocabulary import curt
from tutorgraph.study.moves.replies import Asked, is_expected, read_answers
from tutorgraph.text import rule

__all__ = [
    "Answers", "Asked", "Dispute", "Hint", "Move", "Resume", "Reveal", "SelfMark", "Skip",
    "Stop", "is_answer_to", "names_a_question", "read_move",
]  # fmt: skip


@dataclass(frozen=True)
class Answers:
    by_index: Mapping[int, str]


@dataclass(frozen=True)
class Hint:
    index: int


@dataclass(frozen=True)
class Skip:
    index: int


@dataclass(frozen=True)
class Stop:
    pass


@dataclass(frozen=True)
class Resume:
    """Back to a quiz that was stopped, or left for another."""


@dataclass(frozen=True)
class Reveal:
    index: int | None  # None for every question
    gave_up: bool = False


@dataclass(frozen=True)
class Dispute:
    index: int | None  # None for the question last marked


@dataclass(frozen=True)
class SelfMark:
    right: bool


Move = Answers | Hint | Skip | Stop | Resume | Reveal | Dispute | SelfMark

_LONGEST_COMMAND = 300
_LONGEST_ASIDE = 40
_REFERENCE = rule(
    rf"(?:\b(?:for|on|to|of|with) )?(?:(?:\b(?:q|question|number|no\.)|#) ?({NUMBER})"
    rf"|\bthe ({ORDINALS})(?: one| question)?)"
    rf"|第 ?({NUMBER}) ?[道个]?小?[题问]?的?|(\d+) ?题的?"
    r"|(?:\b(?:for|on|to|of|with) |(?<=skip)|(?<=hint)|(?<=reveal)|(?<=dispute)|(?<=跳过)|(?<=提示)"
    r"|(?<=^/answer)|(?<=^/answers)) ?(\d+)\b"
)
_SAID_TWICE = rule(r"^(.{2,12}?)(?:[ ,]*\1)+$")
_THIS = r"(?: ?(?:for |on |with |to )?(?:it|this|that|the)(?: one| question)?)?"
_THIS_ZH = r"(?:这一?[道个]?题?|本题)?"
_QUIZ = r"(?: (?:the |this )?(?:quiz|test|exam|quizzing me|here))"
_HINT = rule(
    r"/hint|(?:(?:give|show) me |gimme |give |have |get |need )?(?:an? |another |any |some "
    r"|one more )?"
    rf"(?:little |small |quick )?(?:hint|clue)s?{_THIS}|i'?m stuck{_THIS}"
    rf"|{_THIS_ZH}(?:给我?|来|有没有|有|需要)?一?[个点些]?小?(?:提示|线索)(?:一?下)?我?{_THIS_ZH}"
)
_SKIP = rule(
    rf"/skip|skip{_THIS}|pass on{_THIS}|next (?:one|question|q)|move on|come back{_THIS} later"
    rf"|{_THIS_ZH}先?(?:跳过|略过){_THIS_ZH}|下一[题道个]题?"
)
_STOP = rule(
    rf"/(?:stop|quit)|(?:stop|quit|pause){_QUIZ}?|stop it|(?:end|exit|cancel|finish){_QUIZ}"
    r"|i(?:'?m| am) done"
    r"|(?:that'?s |i'?ve had )?enough(?: questions)?|no more(?: questions)?"
    r"|hand(?: it)? in|submit|交卷|i quit|i don'?t want to (?:continue|do this)(?: any ?more)?"
    r"|(?:停止|结束|退出|停)(?:测验|测试|答题|考试|练习)?|我?不想?(?:做|答|考|测|练)"
    r"|(?:今天)?就?到这[里儿]?"
)
_SHOW = r"(?:(?:show|give|tell|reveal|see|have|get)(?: me)? )"
_REVEAL_ALL = rule(
    rf"/answers|(?:{_SHOW}|what are )?(?:all )?(?:of )?(?:the )?(?:correct )?"
    r"(?:answers|solutions|answer key)|reveal all"
    r"|公布答案|(?:公布|显示|给我?看?|看看?|查看|告诉我)?(?:所有|全部)的?答案"
)
_REVEAL = rule(
    rf"/answer|/?reveal{_THIS}|(?:{_SHOW}|what(?:'?s| is| was) )(?:the )?(?:correct |right )?"
    rf"(?:answer|solution){_THIS}|(?:the )?answer|tell me"
    rf"|(?:显示|给我?看?|看看?|看一?下|查看|告诉我)?{_THIS_ZH}的?(?:正确)?答案(?:是?(?:什么|啥"
    r"|多少)|呢)?"
    rf"|{_THIS_ZH}(?:应该)?选(?:什么|啥|哪个)"
)
_DISPUTE = rule(
    r"^/?dispute|\bi (?:dispute|disagree|was right|think i(?:'?m| was| got it) right)\b"
    r"|(?:\bkey|(?:the|your|that) answer|marking|mark scheme|^(?:i think )?(?:you|that))\s*"
    r"(?:'?s|'re|is|are|was|seems|looks|m(?:ust|ight|ay) be) (?:\w+ly )?"
    r"(?:wrong|incorrect|mistaken|a mistake|not (?:right|correct))"
    r"(?! (?:size|shape|way)| because (?:he|she|they)\b)|^but i (?:said|answered|chose|picked)\b"
    r"|^is(?:n't)? the (?:answer )?(?:key|answer)\s* wrong|(?:mistake|error) in the (?:answer )?key"
    r"|you (?:marked|graded) .{0,24}(?:wrong|incorrectly)"
    r"|^is (?:wrong|incorrect|flawed)$|my answer\s* (?:is|was) (?:also )?(?:right|correct)"
    r"|should (?:be|have been) (?:marked (?:right|correct)|accepted)"
    r"|(?<!我的)答案 ?(?:是不是|好像|应该|可能|肯定|给|是)?(?:错|不对|有误|有问题)|[判改批]错了"
    r"|我的答案(?:是对的|没错|也对)|我明明[答选做]?对|有异议|申诉"
)
_ASKS_WHY = rule(r"^(?:why|how come|explain)\b|为什么|为啥")
# These may be the very word that a question asks for.
_WEAK_SKIP = rule(r"pass|next|过")
_WEAK_STOP = rule(r"end|exit|cancel|done")
_REVEALS_ALL_WORD = rule(r"answers|solutions")
_HANDS_IN_WORD = rule(r"stop|quit|pause|submit|enough|停止|结束|退出|停")
_ESCAPES = ("/skip", "/hint", "/stop")
_MAX_KEY_WORDS = 3
_SELF_MARK = rule(
    r"(?:(?:yes|no|yeah|nope),? )?(?:i )?(?:got (?:it|that|this)(?: one)? |was |mark it (?:as )?)?"
    r"(?:(y|yes|yep|yeah|right|correct|got it|knew it|[✓✔√✅])"
    r"|n|no|nope|wrong|incorrect|missed(?: it)?|did(?: not|n'?t)(?: get it(?: right)?)?|[✗✘×❌x])"
    r"|我?[答做写]?(?:(对|正确|是|没错)|错误?|不对|没答?对|否|不是)[了的]?"
)


def read_move(
    text: str,
    questions: Sequence[Asked],
    current: int,
    *,
    awaiting_self_mark: bool = False,
    is_mock_exam: bool = False,
) -> Move | None:
    """`current` is the index of the first unanswered question. Learners number them from 1."""
    said = plain(text).lower() if len(text) <= _LONGEST_COMMAND else ""
    if awaiting_self_mark and (verdict := _SELF_MARK.fullmatch(unpunctuated(said))):
        return SelfMark(right=bool(verdict[1] or verdict[2]))
    if awaiting_self_mark and GIVING_UP.fullmatch(unpunctuated(said)):
        return SelfMark(right=False)
    asked = questions[current] if 0 <= current < len(questions) else None
    if asked and is_answer_to(text, asked, is_mock_exam=is_mock_exam):
        return Answers({current: text.strip()})
    if said:
        move = _read_command(said, questions, current)
        if move or said.startswith("/"):
            return move
    answers = read_answers(text, questions, current)
    return Answers(answers) if answers else None


def is_answer_to(text: str, asked: Asked, *, is_mock_exam: bool = False) -> bool:
    """Whether `text` is an answer, whatever command it also spells.

    That is an option, the key or a word of it, or a lone word whose command cannot be undone.
    """
    if len(text) > _LONGEST_COMMAND:
        return False
    if text.lstrip().startswith("/"):  # marking ignores the slash
        return text.strip() in (*asked.options, *asked.key) and text.strip() not in _ESCAPES
    if is_expected(text, asked):
        return True
    if asked.kind not in ("fill", "short"):
        return False
    word = unpunctuated(plain(text)).lower()
    if _REVEALS_ALL_WORD.fullmatch(word) or (is_mock_exam and _HANDS_IN_WORD.fullmatch(word)):
        return True
    key_words = (re.findall(r"[^\W_]+", plain(key).lower()) for key in asked.key)
    return any(word in words and len(words) <= _MAX_KEY_WORDS for words in key_words)


def names_a_question(text: str, questions: Sequence[Asked]) -> bool:
    """Whether a message is for a quiz even while something else awaits an answer: "2 B", "hint 3".

    Words in a numbered list are not enough, as they may be one answer in several parts.
    """
    match read_move(text, questions, current=len(questions)):
        case Answers(by_index):
            picks = all(questions[index].options for index in by_index)
            return picks or bool(re.match(r"(?i)\W*(?:q|第|#)", text))
        case move:
            return isinstance(move, Hint | Skip | Reveal)


def _read_command(said: str, questions: Sequence[Asked], current: int) -> Move | None:
    named, whole = _split_reference(said)
    if named is not None and not 0 <= named < len(questions):
        return None
    is_written = current < len(questions) and questions[current].kind in ("fill", "short")
    brief = curt(whole)
    wordings = {whole, brief, _SAID_TWICE.sub(r"\1", brief)}
    if not is_written or len(whole) <= _LONGEST_ASIDE:  # "too hard, skip it"
        wordings.add(curt(re.split(r"[,.;] ?", brief)[-1]))

    def says(pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(wording.removesuffix("了")) for wording in wordings)

    index = current if named is None else named
    is_open = index < len(questions)
    moves: list[tuple[object, Move]] = [
        (says(_STOP) or (not is_written and says(_WEAK_STOP)), Stop()),
        (_DISPUTE.search(whole) and not _ASKS_WHY.search(whole), Dispute(named)),
        (says(_REVEAL_ALL), Reveal(named)),
        (is_open and (says(_SKIP) or (not is_written and says(_WEAK_SKIP))), Skip(index)),
        (is_open and says(_HINT), Hint(index)),
        (is_open and says(_REVEAL), Reveal(index)),
        (is_open and any(map(GIVING_UP.fullmatch, (whole, brief))), Reveal(index, gave_up=True)),
    ]
    return next((move for is_meant, move in moves if is_meant), None)


def _split_reference(said: str) -> tuple[int | None, str]:
    """The index of the question that a message names, and the rest of the message."""
    named = None
    if reference := _REFERENCE.search(said):
        named = (read_place(reference[reference.lastindex or 0]) or 0) - 1
        said = said[: reference.start()] + said[reference.end() :]
    return named, " ".join(said.split()).strip(" ,:.!?")
