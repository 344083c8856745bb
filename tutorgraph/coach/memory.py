"""A memory, and the rules that choose its tag."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from tutorgraph.study.messages.reader import Reader, Words

Tag = Literal["PREF", "EFFECTIVE", "PROC", "EMO", "SOMA"]
TAGS: tuple[Tag, ...] = get_args(Tag)
STANDING: tuple[Tag, ...] = ("PREF", "EFFECTIVE")
"""Loaded at the start. The others wait until the talk turns to them."""
LONGEST_MEMORY = 500


@dataclass(frozen=True, kw_only=True)
class Memory:
    id: str
    tag: Tag
    text: str
    quote: str
    """The learner's own words that it rests on."""
    created: datetime
    replaced: tuple[str, ...] = ()
    """The texts of the memories that it contradicted. They are never sent to a model."""


TAG_WORDS: dict[Tag, Words] = {
    "EFFECTIVE": Words(
        "(?:help(?:s|ed)|works?|worked)(?: (?:really |so )?(?:well|best))? (?:for )?me"
        "|(?:really|always|usually) helps|i (?:focus|learn|study|work|remember|concentrate)"
        "(?: [a-z]+)? (?:best|better)|对我.{0,4}(?:有用|有效|管用|有帮助)|帮了我|能[帮让]我"
        "|效率.?高"
    ),
    "PROC": Words(
        "procrastinat[a-z]+|put(?:s|ting)? (?:[a-z]+ ){0,3}off|last minute|distract[a-z]+"
        "|scroll[a-z]*|can'?t get started|拖延|拖到|分心|走神|[刷玩].{0,4}(?:手机|视频|游戏)"
        "|临时抱佛脚"
    ),
    "SOMA": Words(
        "sleep[a-z]*|slept|insomnia|naps?|tired|headaches?|migraines?|caffeine|coffee|allerg[a-z]+"
        "|adhd|dyslexi[ac]|medication|diabet[a-z]+|asthma|colou?r blind|stay up|night owl"
        "|睡|失眠|熬夜|头[疼痛]|胃[疼痛]|咖啡|过敏|吃药|生病|近视|色[盲弱]"
    ),
    "PREF": Words(
        "prefer[a-z]*|i (?:really |don'?t )?(?:like|love|enjoy|dislike)|call me|my name"
        "|^(?:to|not to|always|never)|喜欢|偏好|叫我|我叫|^(?:以后|每次|不?要|别)"
    ),
}


def tag_of(text: str, *, about_people: bool) -> Tag:
    """What is about people stays out of prompts until the talk turns to them."""
    said = Reader.of(text)
    fitting = (tag for tag, words in TAG_WORDS.items() if said.has(words))
    return next((tag for tag in fitting if not (about_people and tag in STANDING)), "EMO")
