"""The words of a request that belong to no skill."""

from tutorgraph.study.artifact import Difficulty
from tutorgraph.study.messages.numerals import NUMBER
from tutorgraph.study.messages.reader import Words
from tutorgraph.study.messages.vocabulary import (
    CAN_YOU,
    EXCLAMATION,
    I_WANT_TO,
    INTERJECTION,
    LAUGHTER,
    ONLY_A_SOURCE,
    PLEASE,
    SOURCE,
    THANKS,
    WITH_KEYS,
)

STUDY_PACK = (
    "(?:study|learning|revision) (?:pack(?:age|et)?|kit|bundle)"
    "|(?:学习|复习)(?:资料包|礼包|套餐|套装|包)"
)

# Before a request

_SOURCE = f"(?:{SOURCE}|一?[节课])s?"
OWN_SOURCE = (
    f"(?:my|this|these|that|our) (?:[a-z0-9]+ ){{0,2}}{_SOURCE}"
    f"|the {_SOURCE} i (?:just )?(?:uploaded|sent|added|attached|shared)"
    f"|(?:我的?|我?刚?才?(?:上传|发)的|[这那][个份篇本些]?) [^ 的]{{0,4}}? {_SOURCE}"
)
FROM_SOURCE = (
    f"(?:from|using|based on|according to) (?:{OWN_SOURCE}|the {_SOURCE})|in (?:{OWN_SOURCE})"
)
# Chinese has no spaces, and 能 or 快速 may as well begin a topic: 能量守恒, 快速排序.
_BEFORE_REQUEST = (
    "(?=[^\\u3400-\\u9fff]|$"
    "|[给帮出来做画讲解考再用把将写不别为跟和介教测生制请你您我就根针基关提问弄说科"
    "整弄刷先能可还只也想要直随快简详多继总梳准设绘搞列练换现接然顺麻在学复]"
    "|[一两三四五六七八九十几][道张个十])"
)
POLITE = Words(f"{PLEASE}|谢谢")
LEAD = Words(
    f"{PLEASE}|{THANKS}|(?:would|do) you mind|{CAN_YOU}|(?:do you think )?you (?:can|could)"
    "|would it be possible to|is it possible to"
    "|(?:i want|i need|i'?d like|i would like) (?:you|u) to"
    "|i was wondering if you could|go ahead and|let'?s|let me|how about|what about|time (?:for|to)"
    "|help me(?! (?:to )?understand)|i(?:'?d| would)?(?= (?:want to|wanna|like to) (?:learn|under))"
    f"|{I_WANT_TO}|{INTERJECTION}"
    "|k|all right|so|now|just|also|and|then|but|first|next(?=[ ]+(?:give|make))"
    "|finally|lastly|after that|afterwards|actually"
    "|maybe|quickly|briefly|simply|only|instead(?! of)"
    "|yes|yeah|yep|sure|great|cool|got it|well|tutor"
    "|请问|请[你您]?|老师(?=[请能可帮])|[帮替为跟和]我"
    "|(?:[你您]?(?:能不能|可不可以|能否|能够|可以|可否|能)|好了?"
    "|那么?就?|现在|接下来|接着|然后|首先|先|最后(?!一)|顺便|另外"
    "|同时|并且?|还是|直接|只(?![要需])|快速?|赶紧|随便|随机"
    "|(?:简单|详细|简要|通俗|系统|仔细|好好)[地的]?(?=[讲解介说给帮])"
    "|用[^ ,]{1,8}?(?:话|语言|方式|文)"
    f"|(?:根据|按照?|结合|[从用就])(?:{OWN_SOURCE}|{ONLY_A_SOURCE})[里中]?"
    "|我(?:想让|想请|希望|需要|要)你|我们|咱们|[你您]|帮忙"
    f"|让我|我?想(?!要)|也|来(?=[讲考测给帮做出])){_BEFORE_REQUEST}"
)
GIVE = Words("给我|给(?=[出讲])")
ON_MY_BEHALF = Words(
    "[帮替]我[做写](?!成)|^请?做(?:一?下)?(?:这|下面|以下)"
    f"|^(?:{CAN_YOU} |please )?(?:do|take) (?:.* for me|these|those|the following)"
)
OTHER_SENSE = Words(
    "(?<!the )(?<!on )(?<!about )(?:problem|question)s? of|(?<!practice )exercises? for"
    "|i need to take"
    "|(?:draw|take) (?:[a-z0-9]+ ){0,2}(?<!flash )cards?|cards? (?:from|out of|of) .*(?:deck|pack)"
    "|^(?:two|(?:a )?few|a couple(?: of)?|some) (?:quick )?questions (?:about|regarding)|写.*测试$"
    "|方法做题"
)
"""A skill's noun, said of something else: playing cards, or questions that the learner has."""
OWN_DOING = Words(
    "(?:let me|i need to) (?:write|make|draw)|take (?:some )?notes"
    "|(?:我来|^让我)[出写画]|(?:我[来要]|^让我)[做记写](?:一下|个)?笔记"
)
"""With no topic, it only tells what the learner is about to do."""
MAKE = Words(
    "(?:give|make|create|generate|write|draw|build|prepare|send|get|throw|set|produce|draft"
    "|design|do|try(?! hard)|take|have(?<=s have)|start"
    "|whip|cook|put together|come up with|sketch|add"
    "|(?<=mind )(?:giving|making|creating|writing|drawing)|compile|provide"
    "|organi[sz]e)(?: (?:me|us))?(?: (?:up|out))?|gimme|ask me|hit me with"
    "|(?<=i )have|(?<=we )have|i(?: just| also| only)? (?:want|need)|i(?:'?d| would) (?:like|love)"
    "|i could use|(?:i'?m |i am )?ready for|need|want"
    "|(?:我?还?(?:想要|需要|只要|要)|我)?(?:生成|制作|创建"
    "|整理|总结|归纳|梳理|准备|设计|绘制|提供|安排|产生|製作"
    "|问我|[出来做画写给]|[弄整搞编列练刷](?=[\\s\\d一两二三四五六七八九十几个张份套点些题]))"
    "(?:一下|下|出(?!师))?|我?还?(?:想要|需要|只要|要)"
)
REFUSE = Words(
    "(?:i )?(?:don'?t|do not)(?: (?:want|need))?(?: you to| to)?|no need (?:to|for)|no more|not?"
    "(?! too)|stop|skip(?: the)?|without|enough|forget(?: the)?|instead of|rather than"
    "|我?(?:不需要|不想要?|不要|不用|不必|无需|别|不)(?!要?太)"
)
REFUSED_AFTER = Words("就?(?:不要|不用|不必|免|算)了?|先不[要用]了?")
CONVERT = Words("turn|convert|make|put|summari[sz]e|condense|organi[sz]e")
INTO = Words(
    "into|in to|as|in(?= an? )|(?:做|整理|变|转换?|总结|画|制作|归纳|写|编|出|弄|梳理)[成为]"
)
FRONTED = Words("关于|有关|针对|根据|基于|围绕|按照|就|把|将|用|based on|from|using|on|for")

# Around the noun

MORE = Words(
    "more|another|additional|extra|further|new|再|更多的?"
    "|还(?=[要想])|多(?=[来出给做])|继续(?=[出来做考给])"
)
QUANTITY = Words(
    rf"(?:(?:about|around|like|maybe|exactly|at least) )?(?!0\d)(?P<number>{NUMBER})(?![.]\d)"
    rf"(?: (?:-|~|to|or|到|至) {NUMBER}|(?<=[一两二三四五六七八])[两二三四五六七八九])?x?"
)
JUST_MORE = Words(r"more|another|更多|(?:再来|再出|还要)[吧啊呀]?$")
YEAR = Words(r"(?:1[0-9]|20)[0-9]{2}(?![0-9])")
ARTICLE = Words("an?")
SEVERAL = Words(
    "(?:a )?(?:few|couple|bunch|handful|lot)(?: of)?|some|several|lots of"
    "|(?:an? )?(?:set|deck|round|batch|series) of|十?几|一?些|(?:一|(?<!我))点儿?|点(?=.?[题卡])"
)
MEASURE = Words("个(?![人体性])|条(?![件约形])")
WHOLE_MEASURE = Words("[份套组批轮幅篇次]")
PLAIN_QUALITY = Words(
    "quick|short(?! answer)|(?:small|big|pop|random)(?= [a-z]+(?:$|\\s(?:on|about|of|for)))"
    "|little|mini|brief|good|nice|detailed|concise|full|complete"
    "|comprehensive|similar|different|fun|exam style|of|both"
    "|(?:简短|详细|完整|类似|相关|新|简洁|经典|典型"
    "|不同|这样|对应|相应|配套)(?:的|(?=.{0,2}[题卡]$))"
)
STUDY_QUALITY = Words("practi[cs]e|review(?= q)|revision|study|(?:quiz|test|exam)(?= q)|练习(?=题)")
_A_BIT = "(?:一?点儿?|一?些)"
DIFFICULTIES: dict[Difficulty, Words] = {
    "easy": Words(
        "(?:(?:really|very|super|slightly|a bit) )?"
        "(?:easy|easier|simple(?!\\s[a-z]+\\s(?!on|about|of|for)[a-z])|simpler|beginner(?: level)?)"
        f"|(?:比较|更|稍微)?(?:简单|容易|入门){_A_BIT}?的?"
        f"|基础{_A_BIT}的?|(?:别|不要)太难的?|not too hard"
    ),
    "medium": Words(
        "(?:medium|moderate|intermediate)(?: (?:difficulty|level))?"
        "|(?:中等|适中)(?:难度)?的?|难度(?:中等|适中)的?"
    ),
    "hard": Words(
        "(?:(?:really|very|super|slightly|a bit|more) )?(?:hard(?:er)?|difficult|tough(?:er)?"
        "|challenging|tricky|trickier|advanced)"
        "|(?:比较|更|稍微|很|超)?(?:困难|高难度|有难度"
        f"|有挑战性?|进阶|难(?=[一点些的题]|$)){_A_BIT}?的?"
        f"|难度[大高]{_A_BIT}?的?"
    ),
}
ANY_DIFFICULTY = Words("|".join(words.alternatives for words in DIFFICULTIES.values()))
COMPARATIVE = Words("[a-z]+er|more|ones|更|[点些]")
VERDICT = Words(
    "great|cool|nice|good|fun|awesome|perfect|helpful|easy|hard|tough|tricky|difficult|thanks?"
    "|好(?![的了吧])|[很真]|难|简单|不错|谢谢"
)
ONES = Words("ones?|of (?:them|those|these)|like (?:that|this|these|those)|only|的")
ADJUST = Words("(?:make|keep) (?:it|them)(?! into)|all(?! my| the)|换成?|改成|都要|全部?是?")
ABOUT = Words(
    "(?:based |focus(?:ed|ing) )?on|about|abt|over(?![a-z])|covering"
    "|(?:that|which|to) covers?|with (?:the )?(?:definitions"
    "|key terms) (?:for|of|from)|regarding|re:|from|out of|of|using"
    "|for|summari[sz]ing|showing|to (?:help me )?(?:learn|memori[sz]e|remember|review|study|revise)"
    "|是?关于|有关|针对|主题是|内容是|范围是|:"
)
LOOSELY_ABOUT = Words("for|of|from|using|out of")

# After a request

_EXAM = "(?:exam|test|quiz|midterm|final|class)s?"
_DAY = "(?:tomorrow|tmrw?|today|tonight|(?:on |this |next )?(?:[a-z]{3,6}day|week))"
FOR_EXAM = Words(
    "for (?:my|the|an?|tomorrow'?s) (?!(?:next|big|final"
    f"|upcoming) {_EXAM})(?P<subject>.+?) {_EXAM}(?![a-z]).{{0,20}}"
)
TRAIL = Words(
    f"{PLEASE}|{THANKS}|{LAUGHTER}|{WITH_KEYS}"
    "|for me|to me|at me|(?:right )?now|real quick|quickly|first"
    "|too|as well|instead|then|ok(?:ay)?|asap|already|a bit|a little|this time|if you (?:can|could)"
    "|(?:for|before) (?:my|the|an?|tomorrow'?s) "
    f"(?:[a-z]+ )?{_EXAM}(?: {_DAY})?|for (?:revision|practice)"
    "|(?:so (?:that )?i can|to(?: help me)?) (?:practi[cs]e|study|revise|review|check|try|solve)"
    "(?: with| from)?"
    "|to (?:see|check|test|make sure) (?:(?:if|whether|that|what"
    "|how (?:much|well)) )?(?:i|me|my|myself)(?![a-z])(?: [a-z']+){0,5}"
    "|(?:so(?: that)?|because|cuz|since) i(?:'m)?(?![a-z])(?: [a-z']+){1,8}"
    "|(?:看看|检[验查测]|测[试测])(?:一下)?我.{0,12}"
    "|(?:with|w/?) (?:the )?(?:hints|(?:an |some |a few )?(?:examples?|analog(?:y|ies)))"
    "|in (?:simple|plain|easy|layman'?s) (?:terms|words|english|language)|simply|briefly|clearly"
    "|in (?:detail|depth|english|chinese)|step by step|from scratch|one (?:at a time|by one)"
    "|like i'?m (?:5|five|a [a-z]+|[0-9]+)(?: years old)?"
    "|(?:to|for) (?:a )?(?:beginners?|child|kid)"
    "|(?<!酒)吧|(?<=[我题卡下])哈|[吗呗啊呀嘛哦啦喔呢]|好吗|好不好|可以吗|行吗|行不行"
    "|怎么样|就(?:行|好|可以|够)了?|即可|一下|给我"
    "|(?:让我|给我|来|我)?(?:练练手?|练习一下|练一[下练]|做做"
    "|做一下|试试|看看|看一下|听听|巩固(?:一下)?|复习一下|背背)"
    "|[给让]我(?:做|练习?|背|复习|看|听)|出来|[^\\w\\s)\\]}\"'》+#*%$]+"
)
AGAIN = Words("again|in more (?:detail|depth)|(?:some )?more|one more time|further|一遍|一次")

# Between requests

CONJUNCTION = (
    "and then|and also|and|then|plus|but|followed by|along with|as well as|[&+]"
    "|(?P<contents>with|including|containing|(?:里面)?(?:包含|包括)|含有?)"
    "|然后|之后|接着|并且?|以及|还有|顺便|外加|加上|同时|最后|[和跟与及加后]"
)
OPENER = (
    "(?:give|make|ask) me|(?:can|could) (?:you|u)|without|instead of|just|now"
    r"|再|给我|帮我|能不能|[出来做画][\d一两二三四五六七八九十几个张份点些]"
    r"|(?<=[\u3400-\u9fff] )[^a-z]"
)
CONTENTS = Words("with|including|include|containing|(?:里面)?要?(?:包含|包括)|要有")
BREAK = Words(
    r"(?:[;!?\n]|,(?!\d{3})|(?<!\bvs)(?<!\b[a-z])(?<!\bch)(?<!\bdr)(?<!\bst)\.(?![a-z0-9])"
    r"|\.{2,}|…|(?<=\s)-(?=\s))+"
)
HAN_GAP = Words(r"(?<=[\u3400-\u9fff])\s(?=[\u3400-\u9fff\d])|(?<=\w)\s(?=(?:can|could) (?:you|u))")
NOT_REFUSING = Words("forget to|understand|get|know|[懂会]|明白|理解|忘")
AFTER_VERB = Words(
    "real quick|quickly|briefly|please|a (?:bit|little)"
    "|to me|for me|me|一下|下(?![丘降列面雨载])|给我听?"
)
NO_OBJECT = Words(
    "^(?:[得的]|了(?!解)|过(?![程氧敏去渡滤拟])|完(?![全形])|不[清了通出对])|干[嘛吗啥]|[做干]什么$"
)
USE = Words("use|用")
SO_AS_TO = Words("to|来|[给帮]我")
SUM_UP = Words("(?:summari[sz]e|show)|(?:总结|整理|梳理|归纳|展示)一?下?")
ABOUT_AFTER_VERB = Words("about|on")
ADDRESSED = Words("[给帮教考]我|一下|讲讲")
BRING = Words("来|再出")
SOMEONE = Words(
    "[他她谁爸妈哥姐弟妹]|朋友|同桌|别人|教授|助教"
    "|学校|[总老]是|经常|每次|会|[让叫]|软件|app|ai|gpt"
)
NOT_MEASURED = Words("函数|方程|合|织|成")
SURPRISE = Words(rf"{EXCLAMATION}|[?]{{2}}|^only .*[?]$")
TAKEN_BACK = Words("never mind|nvm|wait|^(?:actually )?(?:no|nah)(?: thanks?(?: you)?)?$|算了")
ENDS_OPEN = Words("(?:老师|[不别我]|you|i|no|it|that|this)$(?<!got it)(?<!get it)(?<!thank you)")
