"""Requests that need no model: reviewing cards, seeing progress, and exporting."""

import re
from dataclasses import dataclass
from typing import Literal

from tutorgraph.study.deck.scheduling import RATINGS, Rating
from tutorgraph.study.messages.signals import is_question
from tutorgraph.study.messages.vocabulary import curt
from tutorgraph.text import rule

Format = Literal["apkg", "csv", "ics", "markdown", "mermaid", "opml", "archive"]

_LONGEST = 200
_REVIEW = rule(
    r"/(?:review|due)|(?:what(?:'?s| is| do i have)|is anything|anything|(?:what|which"
    r"|how many) cards (?:are|do i have)"
    r"|(?:do i have )?any(?: cards| reviews)?|show(?: me)? what'?s) due(?: for review)?"
    r"|what (?:should|do) i (?:need to |have to )?review|(?:start |do |begin )?(?:my |a "
    r"|the )?reviews?"
    r"|(?:review|study|practi[sc]e|show(?: me)?|go through) (?:my |the )?(?:due (?:flash)?cards"
    r"|mistakes)"
    r"|(?:review|study|go (?:through|over)) (?:my |the )?(?:flash ?)?cards|due cards"
    r"|(?:redo|retry|go over) (?:my mistakes|(?:the (?:ones|questions)|what) i (?:got wrong"
    r"|missed))"
    r"|错题[再重]做(?:一[遍次])?|重?做(?:一[遍次])?错题"
    r"|(?:今天|今日)?(?:有|还有)?(?:什么|啥|哪些|多少)(?:卡片?|内容)?(?:要|需要|该)?(?:复习"
    r"|到期)的?了?(?:卡片?)?"
    r"|我?(?:今天|今日)?(?:要|该|需要|应该)?复习(?:什么|啥|哪些)(?:内容|卡片)?"
    r"|(?:开始|继续)?复习(?:一下)?(?:我的)?(?:到期的?)?(?:卡片|闪卡|错题)?"
)
_PROGRESS = rule(
    r"/progress|(?:(?:show|check|see|what'?s|what is|how'?s|how is)(?: me)? )?my (?:progress"
    r"|mastery|stats)|progress"
    r"|(?:show )?progress(?: report)?|how (?:am i doing|did i do)|what are my weak (?:points|spots"
    r"|areas|topics)"
    r"|(?:看看?|查看|看一下|显示)?(?:我的)?(?:学习)?(?:进度|掌握(?:情况|程度))(?:怎么样|如何)?"
    r"|我[学考]得怎么样了?|我的薄弱点(?:是什么|有哪些)?"
)
_EXPORT = rule(
    r"^/?(?:export|download|save(?=.* (?:as|to) ))\b|^(?:把.{1,20})?导出|^add .* to my calendar"
)
_EXPORT_WORDS = rule(
    r"/?export|download|save|add|\b(?:my|the|this|that|these|those|it|them|an?|as|to|in|into|for"
    r"|all|last|latest|file|format|of|data|i|have)\b"
    r"|把|导出|我的|这[个些份张次]?|刚才的?|[为到成]|文件|格式|一下|数据|的|[\s.,]"
)
_FORMATS: dict[Format, str] = {
    "csv": "csv",
    "mermaid": "mermaid",
    "opml": "opml",
    "markdown": r"markdown|\bmd\b",
    "ics": r"\bics\b|calendar|(?:study |exam )?plan|日历|(?:学习|复习)?计划",
    "apkg": "anki|apkg|deck|[卡牌]组",
    "archive": r"everything|archive|zip|全部|所有|all (?:of )?my data",
}
_THINGS = {
    "flashcards": r"(?:flash ?)?cards|闪卡|卡片",
    "quiz": "quiz|questions|测验|题目",
    "mindmap": "mind ?map|思维导图|脑图|导图",
    "notes": "notes|笔记",
    "explain": "explanation|讲解",
    "session": "session|conversation|chat|对话|会话|聊天记录",
}
_RATING_WORDS = (
    "1|again|(?:i )?(?:forgot|missed)(?: it)?|重来|忘记?了|不记得",
    "2|hard|困难|难",
    "3|good|(?:i )?(?:got|knew) it|良好|记得|会了",
    "4|easy|简单|容易",
)
_CARD = r"(?: (?:it|this|that|the)?(?: ?card)?)?(?:这张)?(?:卡片?)?"
_ACTIONS = {
    "show": (
        r"/?(?:show|flip)(?: (?:me |the |it)*(?:answer)?)?|answer|i don'?t know|idk"
        r"|(?:显示|看)?答案|翻面?|不知道|不会"
    ),
    "undo": r"/?undo|撤[销回]",
    "suspend": rf"/?(?:suspend|暂停){_CARD}",
    "delete": rf"/?(?:delete|删[除掉]){_CARD}",
    "stop": (
        r"/?(?:stop|quit|(?:i'?m )?done|(?:that'?s )?enough)(?: review(?:ing)?)?"
        r"|(?:停止|结束|退出)(?:复习)?|不复习了"
    ),
}
_DESTRUCTIVE_WORDS = {
    **dict.fromkeys(["delete", "删除", "删掉"], "delete"),
    **dict.fromkeys(["suspend", "暂停"], "suspend"),
}
_EDIT = rule(r"/?(?:edit|修改) ?(front|back|正面|背面) ?[:：] ?(.+)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Review:
    pass


@dataclass(frozen=True)
class ShowProgress:
    pass


@dataclass(frozen=True)
class Export:
    format: Format
    thing: str | None
    """A skill, or "session". None is the latest artifact, where the format needs one."""


@dataclass(frozen=True)
class CardMove:
    action: str
    """A key of `_ACTIONS`, or "rate", "front", "back" or "answer"."""
    rating: Rating | None = None
    text: str = ""
    possible_command: str | None = None
    """The action that an answer such as "delete" may have been meant as."""


Errand = Review | ShowProgress | Export | CardMove


def read_errand(message: str) -> Errand | None:
    said = _curt(message)
    if _REVIEW.fullmatch(said):
        return Review()
    if _PROGRESS.fullmatch(said):
        return ShowProgress()
    return _export(said) if _EXPORT.search(said) else None


def read_card_move(message: str, *, shown: bool) -> CardMove | None:
    """What a message means while a card is under review. A question is no move."""
    said = _curt(message)
    if edit := _EDIT.fullmatch(message):
        return CardMove("front" if edit[1].lower() in ("front", "正面") else "back", text=edit[2])
    if not shown and (action := _DESTRUCTIVE_WORDS.get(said)):  # it may be a wrong answer
        return CardMove("answer", text=message, possible_command=action)
    for action, words in _ACTIONS.items():
        if re.fullmatch(words, said):
            return CardMove(action)
    if shown:
        rated = zip(RATINGS, _RATING_WORDS, strict=True)
        return next((CardMove("rate", r) for r, words in rated if re.fullmatch(words, said)), None)
    asks = is_question(message) and len(said.split()) + len(said) // 8 > 3
    return None if asks or not said else CardMove("answer", text=message)


def _curt(message: str) -> str:
    return curt(message) if len(message) <= _LONGEST else ""


def _export(said: str) -> Export | None:
    """Any word left over shows that it is about something else: "export tariffs"."""
    rest = re.sub("|".join([*_FORMATS.values(), *_THINGS.values()]), " ", said)
    if _EXPORT_WORDS.sub("", rest):
        return None
    thing = next((name for name, words in _THINGS.items() if re.search(words, said)), None)
    named = (name for name, words in _FORMATS.items() if re.search(words, said))
    usual: Format = "apkg" if thing == "flashcards" else "markdown"
    chosen = next(named, usual)
    return Export(usual if chosen == "archive" and thing else chosen, thing)
