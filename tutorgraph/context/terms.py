"""The words of a text that are worth matching, in Chinese and English."""

import re
import unicodedata
from functools import cache, lru_cache

from Stemmer import Stemmer  # type: ignore[import-not-found]

from tutorgraph.text import HAN, simplified, storable

_ENGLISH_STOP_WORDS = """
a about above after again all also am an and any are aren't as at be because been before being
below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't
down during each few for from further had hadn't has hasn't have haven't having he her here hers
herself him himself his how i if in into is isn't it its itself just me more most my myself no nor
not of off on once only or other our ours ourselves out over own same shall she should shouldn't so
some such than that the their theirs them themselves then there these they this those through to
too under until up us very was wasn't we were weren't what when where which while who whom whose why
will with won't would wouldn't you your yours yourself yourselves
hello hey hi ok okay please thank thanks yeah yes
"""
_CHINESE_STOP_WORDS = """
的 地 得 了 着 过 是 在 有 和 与 及 或 而 但 也 都 就 还 又 再 很 更 最 不 没 没有 把 被 让 给 对
从 向 于 以 为 之 其 所 等 中 上 下 里 个 些 这 那 哪 该 此 我 你 您 他 她 它 我们 你们 他们 她们
它们 自己 吗 呢 吧 啊 呀 哦 嗯 么 什么 为什么 怎么 怎样 怎么样 如何 多少 几 谁 哪个 哪些 哪里 哪儿
哪种 哪位 何时 何为 这个 那个 这些 那些 这样 那样 这种 那种 这里 那里 一个 一种 一些 一下 可以 能
会 要 以及 或者 并 并且 而且 但是 因为 所以 如果 那么 就是 还是 是否 关于 对于 请 请问
谢谢 你好 您好 好 好的
"""
_CHAT = re.compile(
    r"\b(?:explain|tell|give|show|teach|describe|help(?:s|ed|ful)?|understand|know|want|need|like"
    r"|get|got|let(?:'s)?|go|continue|examples?|another|simpl(?:er?|y)|really|lot|bit|much|many"
    r"|good|great|nice|cool|awesome|perfect|sure|sorry|wow|hmm+|oh|bye|morning|makes sense|see)\b",
    re.IGNORECASE,
)
_CHINESE_CHAT = """
讲 讲讲 讲解 说 说说 解释 介绍 告诉 帮 帮忙 想 知道 明白 懂 不懂 继续 接着 例子 举例 举个 简单 详细
一点 一遍 多谢 感谢 非常 太 不错 再见
"""
_CHAT_TERMS = frozenset(_CHINESE_CHAT.split())
_STOP_WORDS = frozenset((_ENGLISH_STOP_WORDS + _CHINESE_STOP_WORDS).split())

_HAN_RUN = re.compile(f"({HAN.pattern}+)")
_WORD = re.compile(
    r"\d{1,20}(?:[.,]\d{1,20}){1,8}|\b[a-z](?:\+\+|#)|[^\W_]{1,64}(?:'[a-z]{1,2}\b)?"
)
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ACCENT = re.compile(r"[\u0300-\u036f]")


def terms(text: str) -> list[str]:
    """The text's words in order, without stop words, each in the form that its variants share.

    A long Chinese word comes with the shorter words inside it.
    """
    folded = unicodedata.normalize("NFKC", storable(text)).casefold().replace("’", "'")
    if not HAN.search(folded):
        return _spaced_terms(folded)
    import rjieba  # its dictionary is slow to load

    found: list[str] = []
    for position, run in enumerate(_HAN_RUN.split(simplified(folded))):
        if position % 2:
            found += (word for word in rjieba.cut_for_search(run) if word not in _STOP_WORDS)
        else:
            found += _spaced_terms(run)
    return found


@cache
def word_list(words: str) -> frozenset[str]:
    """The terms of a fixed list, made when first needed: Chinese ones load the dictionary."""
    return frozenset(terms(words))


def topic_terms(message: str) -> list[str]:
    """The terms that say what a message is about. "Thanks, tell me more" has none."""
    return [term for term in terms(_CHAT.sub(" ", message)) if term not in _CHAT_TERMS]


def _spaced_terms(text: str) -> list[str]:
    return list(filter(None, map(_stem, _WORD.findall(text))))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = _THOUSANDS.sub("", _CLITIC.sub("", word))
    if word in _STOP_WORDS:
        return ""
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return str(Stemmer("english", 0).stemWord(unicodedata.normalize("NFC", plain)))
