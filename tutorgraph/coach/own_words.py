"""The part of a message in which learners speak for themselves, rather than quote or paste."""

import re
from functools import lru_cache
from typing import NamedTuple

from tutorgraph.coach.spelling import standard
from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.text import rule

_ENDS = 1000
"""A long message is read at its two ends, where a learner's own remarks stand."""
_LONGEST_REMARK = 300
_QUOTED = rule(
    r"```.*?(?:```|\Z)|[\"“「『《`][^\"”」』》`]{0,2000}[\"”」』》`]"
    r"|(?<!\w)['‘][^\n]{1,300}?['’](?!\w)|^>[^\n]*",
    re.S | re.M,
)
_QUOTES_ONESELF = rule(
    r"(?:\bi (?:just |keep |even )?(?:told|said|texted|telling|saying|thinking)\b[a-z ]{0,20}"
    r"|我[跟和对].{1,5}[说說])[,:：]? ?$",
    re.I,
)
_CUE_LABEL = rule(r"[\[【［]\s{0,3}(EMPATHY|DIRECTIVE|CONTEXT|CHECKPOINT)\s{0,3}[\]】］]", re.I)
_SENTENCE = rule(r"(?:[^.!?;\n]|\.(?=\w))+[.!?;]*")
_PASTE_FOLLOWS = Words(
    "(?:translate|conjugate|parse|example|blank|proofread|correct|rewrite|analy[sz]e|summari[sz]e"
    "|check|edit|mark|poem|passage|essay|text|sentence|story|extract|quote|dialogue|case|paragraph"
    "|lyrics)[^:.!?]{0,40}:(?![()])"
    "|(?:翻译|修改|润色|分析|赏析|总结|批改|作文|[这下][段句篇首面]|造句|案例)[^:.!?]{0,20}:"
)
_BORROWED = Words(
    "^(?:please |can you |could you )?(?:translate|pretend|imagine|suppose|role play|write)"
    "|how (?:do|would|can|to) (?:you |i |we )?(?:say|write|spell)|what does(?=.* mean)"
    "|(?:narrator|speaker|poet|author|character|patient|client|hero|line) (?:say|write|mean)s?"
    "|(?:does|did) [a-z]+ (?:say|write|mean)|(?:the|this) (?:sentence|phrase)"
    "|(?:he|she) (?:whisper|murmur|repl|exclaim)[a-z]*"
    "|in (?:french|spanish|german|chinese|japanese)|(?:past|present|future) tense"
    "|翻译|造句|扮演|假[设装]|写道|(?:作者|诗人|主人公|患者|病人)说|这句话?|(?<![我])怎么说"
)
_CLAUSE_END = Words(
    r"[,:()]|\s-+\s|(?<=\s)(?:and|but|so|because|cause|bc|cuz)(?=\s(?:i|im|ive|my|now|it"
    r"|this)(?![a-z]))"
    r"|(?<=[\u3400-\u9fff])\s(?=[\u3400-\u9fff])|但是|可是|所以|因为"
)


class Clause(NamedTuple):
    folded: str
    standard: str
    own: bool
    """False in what seems to be pasted, or said for the sake of an exercise."""


def own_sentences(message: str) -> list[Reader]:
    return [sentence.part() for sentence, own in _sentences(message) if own]


@lru_cache(maxsize=8)
def clauses(message: str) -> tuple[Clause, ...]:
    """All but quotations. Mood and danger both read them, on every turn."""
    return tuple(
        Clause(clause.text, standard(clause.text), own)
        for sentence, own in _sentences(message)
        for clause in sentence.split(_CLAUSE_END)
    )


@lru_cache(maxsize=8)
def _sentences(message: str) -> tuple[tuple[Reader, bool], ...]:
    text = message if len(message) <= 2 * _ENDS else f"{message[:_ENDS]}\n{message[-_ENDS:]}"
    whole = Reader.of(_QUOTED.sub(_unless_of_oneself, text))
    paste = whole.find(_PASTE_FOLLOWS) if ":" in whole.folded else None
    cut = paste.start() if paste else whole.end
    found = (*_SENTENCE.finditer(whole.folded, 0, cut), *_SENTENCE.finditer(whole.folded, cut))
    sentences = (whole.part(*match.span()) for match in found)
    return tuple((one, one.start < cut and not one.has(_BORROWED)) for one in sentences)


def _unless_of_oneself(quoted: re.Match[str]) -> str:
    own = _QUOTES_ONESELF.search(quoted.string, max(0, quoted.start() - 40), quoted.start())
    return quoted[0] if own else " … "


def remarks(message: str) -> str:
    """The message, or only the short lines above and below what looks like a paste."""
    if len(message) <= _ENDS:
        return message
    first, last = message.partition("\n")[0], message.rpartition("\n")[2]
    return "\n".join(line for line in (first, last) if len(line) <= _LONGEST_REMARK)


def defused(text: str) -> str:
    """The text with nothing in it that looks like the label of a cue."""
    return _CUE_LABEL.sub(lambda label: f"({label[1].lower()})", text)
