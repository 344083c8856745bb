"""The words that learners put around an answer: "I think it's 4, because ...", "答案是B吧"."""

import re

from tutorgraph.text import rule

_LEAD = rule(
    r"(?:(?:u+[mh]+|h+m+|well|ok(?:ay)?|oh|so|then|actually|wait(?=,)|thus|hence|therefore"
    r"|(?:not sure|idk)(?:,? but|(?=,| [a-h]\W*$))|maybe|perhaps|probably|probs?|prolly"
    r"|gotta be|(?:imma|gonna) (?:say|go with)"
    r"|definitely|obviously|i(?: want to|'?d|'?ll| would| will|'?m| am)? "
    r"(?:think|guess(?:ing)?|believe|reckon|say"
    r"|choose|chose|pick|select|got|get|(?:go|going) (?:with|for)|(?:pretty )?sure)(?: that)?"
    r"|(?:it|that)(?:'?s| is| was| (?:must|should|would|might|could|has to) be)"
    r"|(?:must|should|has to) be|is it|is the answer|(?:could|would) it be|how about"
    r"|(?:(?:the|my) )?(?:(?:final|correct|right) )?(?:answers?|ans|guess|choice|result)"
    r"(?: is| are| would be| should be|'s| ?[:=]|(?= \(?(?:\d|[a-h]\b))))(?![\w'-])[ ,:]*"
    r"|(?:answer|ans):"
    r"|(?:嗯+|那就(?![是选])|我蒙|这[道个]?题(?=[选是答应])|所以|因此|我?(?:觉得|认为|感觉)"
    r"|我(?:想|猜)|应该|可能"
    r"|也许|大概|肯定)[ ,]*"
    r"|(?:我的|正确|最终|最后)?(?:答案|结果)(?:应该)?(?:[是为选:]|(?= ?[\da-z-])):? ?|[答解] ?: ?"
    r"|[我故就]?选[择项]?(?:了|的是)?:? ?(?=[\x00-\x7f第①-⑳])|我选择?"
    r"|就?是(?=[^,.的不否啊吧呀 ]| \S) ?|#{4} ?|∴ ?)",
    re.IGNORECASE,
)
_REASON = rule(r"[ ,;.(-]{1,4}(?:because|since|cause|cuz|bc)\s|[ ,;.(]{0,4}因为", re.IGNORECASE)
_SECOND_THOUGHT = rule(
    r"\b(?:wait|actually|but|instead|or|so)\b|等等|不过|但|还是|改|所以", re.IGNORECASE
)
_TAIL = rule(
    r"(?:[ ,]\(?(?:i (?:think|guess|believe)|i'?m (?:pretty )?sure|maybe|perhaps|probably|please"
    r"|final answer|lol|lmao|(?:ha){2,9}|tbh)\)?"
    r"|, ?right|, ?对[吧吗]|, ?是吗|(?<!^)[吧吗呢啊呀哦啦呗诶]| is (?:the|my) answer"
    r"| [:;]-?[)D]|[\U0001f300-\U0001faff]|[.?;,…]|(?<![\d)])(?<!\b[a-z])!)$",
    re.IGNORECASE,
)
_WRAPPED = rule(r"(\*\*|\*|`|\")([^*`\"]+)\1")
_BOLD = rule(r"(?<![\w)])\*\*([^*]+)\*\*(?![\w(])")
GIVING_UP = rule(
    r"(?:sorry,? )?(?:i )?(?:really |honestly )?(?:(?:do ?n'?o?t|can'?t|cannot) (?:know|remember)"
    r"(?: (?:this|that)(?: one)?| it| the answer)?|dunno|idk|(?:have )?no (?:idea|clue)|give up"
    r"|forg[oe]t|(?:'?m |i'?m )?not sure)(?:,? (?:sorry|man|bro))?"
    r"|(?:这[道个]?题?)?我?(?:也|真的?)?(?:不会[做写]?|不知道|不清楚|不记得|忘记?|想不起来|没学过"
    r"|放弃)了?[啊呀]?",
    re.IGNORECASE,
)


def bare(text: str) -> str:
    """Plain text without its lead-in, its reasons and its closing punctuation."""
    reason = _REASON.search(text)
    if reason and reason.start() and not _SECOND_THOUGHT.search(text, reason.end()):
        text = text[: reason.start()]
    text = _BOLD.sub(r"\1", text)
    while (lead := _LEAD.match(text)) and text[lead.end() :].strip(".?! "):
        text = text[lead.end() :]
    text = unpunctuated(text)
    return wrapped[2].strip() if (wrapped := _WRAPPED.fullmatch(text)) else text


def unpunctuated(text: str) -> str:
    while (tail := _TAIL.search(text, max(0, len(text) - 24))) and tail.start():
        text = text[: tail.start()].rstrip()
    return text
