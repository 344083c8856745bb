"""Words that several readers of a message need, as alternatives for `Words`."""

from tutorgraph.study.messages.reader import Reader, Words

PLEASE = "please|pls|plz|plse|pleas|kindly|拜托了?|麻烦[你您]?了?"
THANKS = "thanks?(?: you| u)?(?: so much| very much| a lot)?|thx|ty(?:sm)?|谢谢[你您]?|多谢|感谢"
LAUGHTER = "lol|lmao|(?:ha){2,9}|哈哈+"
EXCLAMATION = f"oops|ugh|wow|omg|wtf|bruh|yay|sorry|wait|{LAUGHTER}"
INTERJECTION = (
    f"{EXCLAMATION}|ok(?:ay)?|alright|u+[mh]+|h+m+|emm+|oh+|ah+|hi|hello|hey|yo"
    "|好的|好吧|嗯+|哦+|啊+|呃+|[你您]好"
)
PLEASANTRY = (
    f"{INTERJECTION}|{THANKS}|good (?:morning|afternoon|evening|night)|cool|great|nice|got it"
    "|gotcha|i see|(?:that )?makes sense|never mind|nvm|(?:good )?bye|see you|how are you"
    "|哈[喽罗]?|嗨|[早晚]上好|下午好|[早晚]安|再见|拜拜|在吗|收到|算了|辛苦了|太[好棒]了"
    "|我?(?:懂|明白|知道|会)了"
)
CAN_YOU = "(?:can|could|would|will) (?:you|u|ya|we)"
I_WANT_TO = "i(?: want| need|'?d like| would like) to|i wanna|(?:can|could|may) i"
WITH_KEYS = (
    "(?:with|including) (?:the |their )?(?:answers|answer key|solutions)"
    "|[附带含][上有]?(?:参考)?答案"
)

ONLY_A_SOURCE = "pdf|资料|材料|文档|文件|文章|教材|课本|课件|讲义|附件|图片|照片"
"""Names for the learner's material that need no "my" or "this" to be taken for it."""
SOURCE = (
    f"{ONLY_A_SOURCE}|note|book|textbook|material|document|doc|file|slide|lecture|chapter|paper"
    "|reading|article|handout|upload|attachment|photo|picture|image|笔记|论文|书|一章|章"
)

_BEFORE = Words(
    f"{INTERJECTION}|{THANKS}|{PLEASE}|{CAN_YOU}|{I_WANT_TO}|i (?:want|need)|i'd like|i'll|let'?s"
    "|so|now|just|actually|no(?=,| stop)|算了|请|帮我|能不能|可不可以|可以|能|我[想要们]|现在|那|先"
    "|直接|再|好|[,.!]"
)
_AFTER = Words(
    f"{PLEASE}|{THANKS}|{LAUGHTER}|tbh|(?:for )?(?:now|today)|so far|一下|[吧吗呢呗啊呀啦诶]"
    r"|[,.!?~\U0001f300-\U0001faff]"
)


def curt(message: str) -> str:
    """A short message, folded, without its courtesies: "ok can u skip it pls" is "skip it"."""
    words = Reader.of(message)
    words.skip(_BEFORE)
    words.skip_last(_AFTER)
    return words.text
