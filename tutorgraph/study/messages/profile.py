"""What learners have plainly said about themselves, kept in their own words."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce

from tutorgraph.study.messages.language import language_of
from tutorgraph.study.messages.reader import Reader, Words, width
from tutorgraph.study.messages.reply_language import find_requested_language, get_interface_language
from tutorgraph.text import rule

MOST_GOALS = 3
MOST_PREFERENCES = 5
LONGEST_STATEMENT = 120
LONGEST_MESSAGE = 500
MOST_LINE_BREAKS = 2
"""Anything longer is likely pasted, and its "I" someone else."""


@dataclass(frozen=True)
class Profile:
    language: str | None = None
    """The tag of the replies' language, such as "zh" or "es", whatever the learner writes in."""
    level: str | None = None
    goals: list[str] = field(default_factory=list)
    """Oldest first, as are the preferences."""
    preferences: list[str] = field(default_factory=list)
    timezone: str | None = None
    """An IANA name, such as "Asia/Shanghai". It comes from the learner's device, not from chat."""


_QUOTED = rule(
    r"```.*|[\"“「『`][^\"”」』`]*[\"”」』`]?|(?<!\w)['‘][^\n]*?['’](?!\w)|^>[^\n]*", re.S | re.M
)
_SOMEONE_ELSES = Words(
    "said|says|wrote|writes|told|translate|correct|proofread"
    "|rewrite|grammar|sentence|essay|pretend|imagine"
    "|suppose|assume|role play|if|(?:this|following|text|passage|example):|:(?=\\n)"
    "|[他她们师学友妈爸]说|写道|翻译|修改|语法|句子|这[句段]|作文|造句|假[如设装]|如果|要是|扮演"
)
_SENTENCE = rule(r"(?:[^.!?;\n]|\.(?=\w))+[.!?;]*")
_CLAUSE_END = Words(
    r"[,:]|(?:and|but|so)(?=\s(?:i|my|please|always|keep|can|could)(?![a-z]))"
    r"|(?<=[\u3400-\u9fff])\s(?=[\u3400-\u9fff])"
)
_LEAD = Words(
    "hi|hey|hello|ok(?:ay)?|so|and|but|also|actually|btw|by the way|fyi|well|please|pls|just"
    "|你好|对了|其实|另外|还有|而且|但是?|请你?|麻烦你?"
)
_END = Words("[.!;~]+|please|pls|btw|thanks|[啊呀哦啦吧]|谢谢")
_QUESTION = Words(r"[?]|[吗呢么]$|是不是|什么|怎么|哪|多少")
_DENIAL = Words("not|never|no longer|don'?t|anymore|kidding|[不没]|以前|曾经")

_I_AM = "(?:i'?m|i am)(?: (?:currently|now|still|only|just|also))?"
_ORDINAL = (
    "[0-9]{1,2}(?:st|nd|rd|th)|first|second|third|fourth|fifth"
    "|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|final"
)
_SCHOOL = (
    "(?:high|middle|primary|elementary|secondary|grad|graduate"
    "|med|medical|law|nursing) school|college|university|uni"
)
_HAN_I = "我(?:现在|目前|今年|已经|才|还|刚)*"
_LEVEL = Words(
    f"{_I_AM} (?:in (?:the |my )?(?:(?:{_ORDINAL}) (?:grade|year)"
    f"|(?:grade|year) [0-9]{{1,2}}|sixth form|{_SCHOOL})"
    f"|at (?:college|university|uni)|an? (?:(?:{_ORDINAL}) (?:year|grade) )?"
    f"(?:(?!bad|good|terrible|slow|lazy|great|former)[a-z]+ ){{0,2}}"
    "(?:student|grader|freshman|sophomore|junior|senior"
    "|undergrad(?:uate)?|postgrad|beginner|major|high schooler)"
    "|(?:completely |totally )?new to [a-z]+(?: [a-z]+)?)"
    "(?: (?:in|at|of|studying|majoring in) [a-z ]+| now)?"
    f"|{_HAN_I}[是在上读念]*(?:一?[名个位])?(?:[高初国][一二三]|大[一二三四]"
    "|研[一二三]|(?:小学|初中|高中|大学)?[一二三四五六七八九1-9]年级"
    "|(?:小学|初中|国中|高中|大学|本科|研究|博士|硕士)生?|(?:(?<=[是个名])[^ 的]{1,8})?"
    "(?:零基础|初学者|新手)|(?<=[是读个名])[^ ]{2,8}(?:专业|系)的?(?:大[一二三四]|(?=学生)))"
    "(?:的|了)?(?:学生|[文理]科生|新?生)?"
)
_EXAM = (
    "exams?|tests?|finals?|midterms?|mcat|sat|act|gre"
    "|gmat|lsat|ielts|toefl|gcses?|a levels?|ap|ib|usmle"
    "|nclex|cfa|cpa|hsk|jlpt|jee|neet|bar|gaokao|olympiad|interviews?|certification|boards"
)
_HAN_EXAM = "考|雅思|托福|[四六]级|竞赛|面试|学测|期[中末]|[a-z]{2,}"
_GOAL = Words(
    f"{_I_AM} (?:(?:preparing|prepping|studying|revising) for"
    "|aiming (?:for|to)) (?!now|a (?:bit|while)|fun|hours|[0-9]).+"
    f"|{_I_AM} (?:taking|sitting|retaking) .*(?<![a-z])(?:{_EXAM})(?![a-z]).*|my goal is .+"
    "|i (?:want|need|hope|plan) to (?:pass(?! (?:on|it on|this|an? "
    "|the (?:arg|val|var)))|get into|score|become|ace) .+"
    f"|(?:{_HAN_I}|最近|正)+[正在要]*(?:(?:准备|备战|冲刺).*(?:{_HAN_EXAM}).*|备考.+)|我的目标是.+"
    f"|{_HAN_I}(?:下个?[月周]|明年|年底)?(?:想要?|要|打算|希望)(?:考(?:上.+|[研公编博]"
    "|雅思|托福|[四六]级)|通过.*(?:考试|[四六]级))"
)
_ALWAYS = Words(
    "always|from now on|going forward|in (?:the )?future|by default|i prefer"
    "|only ever|以后|今后|往后|从现在(?:开始|起)|一直|总是|始终|每次|默认|一律"
)
# A newer preference replaces an older one about the same thing.
_ASPECTS = (
    Words(
        "short(?:er)?|brief|concise|long(?:er)?|detail(?:s|ed)?|简[短洁]|详细|[短长]一?[点些]|啰嗦"
    ),
    Words("examples?|例"),
    Words("analog(?:y|ies)|metaphors?|比喻|类比"),
    Words("step by step|steps|步骤|一步一?步|分步"),
    Words("bullets?|bullet points|tables?|diagrams?|visuals?|pictures|表格|图[表解示]|分点"),
    Words("hints?|提示"),
    Words("(?:simple|plain|technical) (?:language|words|terms)|jargon|通俗|术语|大白话"),
    Words("formulas|equations|proofs?|intuition|公式|推导|证明"),
    Words("multiple choice|(?:hard|easy|harder|easier) questions|选择题|难题"),
    Words("emojis?|表情"),
)
_PREFERS = Words(
    "i(?: (?:really|much|usually|generally))? (?:prefer|learn "
    "(?:best|better)|like(?! (?:this|that|the|these|those|your|how)))"
    "|(?:always|from now on|going forward) (?:give|use|show|keep|include|explain|answer|be|add)"
    "|keep it(?=.* from now on)|keep (?:your |the |all )?(?:answers|replies|explanations)"
    "|(?:use|give(?: me)?) more(?= examples from now| analogies)"
    "|我(?:比较|更|还是)?(?:喜欢|偏好|习惯)(?!这|那|你)|我?希望你"
    "|以后|今后|每次|多[举用给]|(?:回答|回复)(?:尽量|要)?(?=[简短详])"
)


def learn(profile: Profile, message: str) -> Profile:
    """The profile with whatever this message plainly says of the learner."""
    if len(message) > LONGEST_MESSAGE or width(message) > LONGEST_MESSAGE:
        return profile
    if message.strip().count("\n") > MOST_LINE_BREAKS:
        return profile
    return reduce(_note, _statements(message), profile)


def _statements(message: str) -> list[Reader]:
    whole = Reader.of(_QUOTED.sub(" … ", message))
    if foreign := whole.find(_SOMEONE_ELSES):
        # The words of others may follow, or stand earlier in the same sentence.
        ends = (whole.folded.rfind(mark, 0, foreign.start()) for mark in ".!?")
        whole = whole.part(end=max(ends) + 1)
    statements = []
    for sentence in _SENTENCE.finditer(whole.folded, whole.start, whole.end):
        clauses = whole.part(*sentence.span()).split(_CLAUSE_END)
        for before, clause in zip([None, *clauses], clauses, strict=False):
            if before and before.is_all(_ALWAYS):  # "From now on, answer in English"
                clause = whole.part(before.start, clause.end)
            said = clause.part()
            said.skip(_LEAD)
            said.skip_last(_END)
            if said and width(said.text) <= LONGEST_STATEMENT and "…" not in said.typed:
                statements.append(said)
    return statements


def _note(profile: Profile, said: Reader) -> Profile:
    if said.has(_ALWAYS):
        previous = get_interface_language(profile.language)
        script = language_of(said.typed, previous)
        if language := find_requested_language(said, script if script != "en" else previous):
            return replace(profile, language=language)
    if said.has(_QUESTION) or said.has(_DENIAL):
        return profile
    if said.is_all(_LEVEL):
        return replace(profile, level=said.typed)
    if said.is_all(_GOAL):
        kept = [goal for goal in profile.goals if goal.casefold() != said.typed.casefold()]
        return replace(profile, goals=[*kept, said.typed][-MOST_GOALS:])
    if said.sees(_PREFERS) and (aspects := _aspects(said)):
        kept = [old for old in profile.preferences if not _aspects(Reader.of(old)) <= aspects]
        return replace(profile, preferences=[*kept, said.typed][-MOST_PREFERENCES:])
    return profile


def _aspects(said: Reader) -> set[Words]:
    return set(filter(said.has, _ASPECTS))
