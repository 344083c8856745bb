"""How people speak of exams. The text is in lower case and simplified script; its day is "@"."""

from tutorgraph.study.messages.reader import Words
from tutorgraph.study.messages.vocabulary import INTERJECTION, PLEASE, THANKS
from tutorgraph.text import rule

CUE = rule(
    r"exam|test|final|mid-?term|quiz|plan|schedule|timetable|day|daily|night|evening"
    r"|考|[测測][验驗试試]|期[末中]|[计計][划劃]|每[天日晚]|[一今]天"
)

_EXAM = r"\b(?:exam(?:ination)?s?|tests?|mid-?terms?|finals?|quiz)\b"
_EXAM_ZH = (
    r"(?:期[末中]考?试?|[高中统会月大小]考|考研|考试|测验|测试|(?<![思参])考(?![试虑察验古核]))"
)
EXAM = rule(f"{_EXAM}|{_EXAM_ZH}")

_NOT_A_SUBJECT = (
    "a|an|the|my|our|your|his|her|their|this|that|me|i|it|is|are|was|no|not|for|to|of|on|in|have"
    "|got|what|when|make|give|write|create|take|schedule|book|run|start|practice|mock|skip|please"
    "|two|three|hate|fail|failing|do|another|new"
)
_SUBJECT = rf"(?P<subject>(?:(?!(?:{_NOT_A_SUBJECT}) )[\w+#&'-]{{1,20}} ){{0,3}}?)"
_SUBJECT_ZH = (
    r"(?:(?![不没别怕想给帮出吗呢么啥哪我你他她的要有是在就考好很太了完来])[\w+# ]){0,10}?"
)
_THE_EXAM = (
    r"(?!quiz on)(?:(?:my|our|the|an?) )?(?:(?:next|big|first|upcoming) )?"
    rf"{_SUBJECT}(?:final |mid-?term )?{_EXAM}(?: date)?"
)
_I_HAVE = (
    r"(?:(?:(?:i|we)(?:'ve|'m|'re| am| are)? )?(?:have got|have|got|take|taking|sit|sitting)"
    r"|i've|there(?:'s| is))"
)
_IS_ON = r"(?:'s| is| are| will be| starts?)?(?: (?:coming up|scheduled|set|only))?(?: on| for)?"
_COVERING = r" (?:and (?:it )?)?(?:is on|on|in|about|over|for|cover(?:s|ing)) "
STATEMENTS = [
    rule(form)
    for form in (
        rf"(?:{_I_HAVE} )?{_THE_EXAM}(?:{_COVERING}(?P<about>[^@]+?))??{_IS_ON}:? @"
        rf"(?:{_COVERING}(?P<about_after>[^@]+))?",
        rf"(?:on |only |{_I_HAVE} )?@ ?(?:(?:{_I_HAVE}|is|until|till|before|to) )?{_THE_EXAM}"
        rf"(?:{_COVERING}(?P<about>[^@]+))?",
        rf"(?:我们?的?)?(?:距?离)?(?P<subject>{_SUBJECT_ZH})的?{_EXAM_ZH}(?:时间|日期)?"
        r"(?:就?是|就?在|定[在于]|安排在|:){0,2} ?@了?",
        rf"(?:我们?)?(?P<subject_before>{_SUBJECT_ZH})[要将]?在? ?@ ?(?:我们?)?"
        rf"(?:[就要有是]|参加|进行){{0,3}}(?:一?[场个次门])?(?P<subject>{_SUBJECT_ZH})的?{_EXAM_ZH}"
        rf"(?P<subject_after>(?<=考){_SUBJECT_ZH})?[了啦]?",
    )
]
NAMED_EXAM = rule(
    rf"\b(?:my|our|the|an?) {_SUBJECT}(?:final |mid-?term )?{_EXAM}"
    r"|(?:^|[@的有,]|取消|删除)"
    rf"(?P<subject_before>(?:(?!取消|删除|期[末中])[^\W\d我的有把要考]){{2,6}}?){_EXAM_ZH}"
)
OWN = rule(r"\b(?:my|i|we|our)\b|我")
NOT_AHEAD = rule(
    r"\b(?:blood|covid|eye|drug|smog|pregnancy|hearing|dental|medical|physical|emissions?|stress"
    r"|load|allergy|urine) (?:test|exam)|\btest (?:drive|match|results?)|(?:cup|league|nba) final"
    r"|\b(?:failed|passed|took|had|flunked|aced|bombed)\b"
    r"|(?:exam|test|final|midterm)s? (?:was|were|went)(?! (?:mov|postp|resch|push|brou|del|chang))"
    r"|考[砸完过得了]|挂科|不及格|核酸|压力测试"
)

_PLAN = (
    r"(?:(?:study|revision|exam) (?:plan|schedule|timetable)|(?:复习|学习|备考|考试)(?:计划|安排))"
)
ASKS_FOR_PLAN = rule(
    rf"\b(?:make|create|build|give|need|want|draw up|set up)\b[^,.]{{0,20}}(?:{_PLAN}|\ba plan\b)"
    rf"|^/plan\b|\bplan (?:my|out|it)\b|^plan for|^{_PLAN}"
    r"|(?:制[定订]|[做定订排列]|安排|生成|给我)[^,.]{0,8}计划|帮我(?:规划|安排)|help me plan\b"
)
ASKS_TO_PREPARE = rule(
    r"\b(?:help me|need to|want to) (?:prepare|revise|study) for\b|what should i (?:study|revise)"
    rf"|\bplan (?:my|the) (?:revision|study|studies)|{_PLAN}|帮我(?:备考|准备考试)"
)
"""With a day it asks for a plan. Without one it may ask for anything."""
ASKS_FOR_SOMETHING_ELSE = rule(
    r"\b(?:explain|quiz me|test me|flash ?cards?|mind ?map|summari[sz]e|translate|questions|why"
    r"|how (?:many|long)|enough)\b|讲讲|解释|出.{0,10}题|考考|闪卡|导图|翻译|总结|为什么|够不"
    r"|\?|吗|^(?:is|are|do|does|should|what|when|how|who|if)\b"
)
MOVED = rule(
    r"\b(?:moved?|postponed?|rescheduled?|pushed|brought forward|delayed|changed?|is now"
    r"|actually)\b|改[到成为在期]|推迟|延[期后迟]|提前|挪到"
)
NEW_DAY_FOLLOWS = rule(r"\bto\b|[改挪迟期前][到至]")
EARLIER = rule(r"forward|earlier|\bup\b|提前")
AROUND_MINUTES = rule(
    r"\b(?:make|it|that|change|set|switch|cut|to|the|my|plan|study|i'll|i've|i|we|can|could|you"
    r"|only|just|do|have|got|manage|spend|now|actually|instead|let's|please|about|from|on|and"
    r"|with)\b|改[成为到]?|调整?[成为到]|[换变]成|[把我吧了能有只]|可以|复习|学习|计划|时间|现在"
    r"|还是|\W"
)
"""With these taken out, nothing is left of a clause that only gave the minutes."""

CANCEL = rule(
    rf"(?:cancel|delete|remove|drop) (?:(?:my|the) {_PLAN}|{_THE_EXAM}(?: plan)?)"
    rf"|(?:取消|删除|删掉)(?:我的)?{_SUBJECT_ZH}(?:{_PLAN}|{_EXAM_ZH})"
    rf"|(?:my|the) [\w ]{{0,30}}{_EXAM} (?:is|was|got|has been) cancell?ed"
    rf"|(?:我的)?{_SUBJECT_ZH}{_EXAM_ZH}取消了"
)
SHOW = rule(
    r"(?:(?:show|see|view|what's|what is)(?: me)? )?"
    rf"(?:(?:my|today's) (?:{_PLAN}|plan)|the {_PLAN})(?: for today)?"
    rf"|/plan|what (?:should|do) i (?:study|do) today|今天[该要]?[学做]什么"
    rf"|(?:查?看看?|显示)?(?:一下)?(?:(?:我的|今天的)?{_PLAN}|(?:我|今天)的计划)(?:是什么)?"
)
DONE = rule(
    r"(?:i(?:'ve| have|'m| am)? )?(?:did|done(?: with)?|finished) today's (?:reading|plan|study)"
    r"|today's (?:reading|plan) is done|我?(?:完成|[读学看做]完)了今天的(?:计划|阅读|内容|任务)"
    r"|今天的(?:计划|阅读|内容|任务)(?:完成|[读学看做]完)了"
)

_ASIDE = Words(f"{INTERJECTION}|{THANKS}|{PLEASE}|so|btw|老师(?=,)|请").source
COURTESY = rule(rf"^(?:(?>{_ASIDE})[, ]*)+|,? (?:{PLEASE})$")
TIME_OF_DAY = rule(
    r"(?<=@)(?: (?:in the )?(?:morning|afternoon|evening)|[上下]午|早上|晚上)?"
    r"(?:,? at \d\d?(?::\d\d)? ?(?:[ap]m)?|[\d一二两三四五六七八九十]{1,2}点半?)?"
)
CLAUSE_END = rule(
    r"[,;!]|(?<!\bch)(?<!\bchs)(?<!\bpp)(?<!\bp)\.(?= |$|[^\x00-\x7f])| [-–—] "
    r"| and (?=(?:i|it|can|have|chapters?) )"
)
COVERS = rule(
    r"(?:(?:it(?:'s| is| will)?|which|that) )?(?:cover(?:s|ing)?|topics?(?: are)?|on)\b[: ]*"
    r"|(?:考试)?(?:范围|内容)(?:是|包括)?[: ]*|考(?!试)"
)
BETWEEN_TOPICS = rule(rf"{CLAUSE_END.pattern}|[、&和与及]|\band\b")
FOR_THE_LIBRARY = rule(
    r"\b(?:ch(?:ap(?:ter)?)?|section|unit|lecture|week|page|module|slide)s?\.? ?\d|\.[a-z]{2,4}\b"
    r"|第.{1,20}[章节课讲页元]|\d ?[章页]|^第?[一二三四五六七八九十\d. –-]+[章节课]?$"
    r"|^\d+ are on it$|^(?:everything|all of it|全部)$"
)
SPEECH = rule(r"\b(?:i|i'm|me|so|you|help|wish|please)\b|@|[我你好很太怎啊吧]|紧张|害怕|担心")
"""What shows that a clause is not the name of a topic."""
