import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.moves import (
    Answers,
    Asked,
    Dispute,
    Hint,
    Reveal,
    SelfMark,
    Skip,
    Stop,
    names_a_question,
    read_move,
)

CHOICE = Asked("choice", ("osmosis", "diffusion", "active transport", "endocytosis"))
MULTI = Asked("multi", CHOICE.options)
TRUTH = Asked("truefalse", ("True", "False"))
FILL = Asked("fill")
SHORT = Asked("short")
KINDS = [CHOICE, MULTI, TRUTH, FILL, SHORT]
CHOICES = [CHOICE] * 3
MIXED = [CHOICE, TRUTH, FILL]


def table(text):
    return [cell.strip() for line in text.strip().splitlines() for cell in line.split(" | ")]


@pytest.mark.parametrize(("text", "questions", "current", "answers"), [
    ("1A 2C 3B", CHOICES, 0, {0: "A", 1: "C", 2: "B"}),
    ("1a2c3b", CHOICES, 0, {0: "a", 1: "c", 2: "b"}),
    ("1-A, 2-C, 3-B", CHOICES, 0, {0: "A", 1: "C", 2: "B"}),
    ("1 A 2 C and 3 B", CHOICES, 0, {0: "A", 1: "C", 2: "B"}),
    ("１．Ａ　２．Ｃ", CHOICES, 0, {0: "A", 1: "C"}),
    ("1、A 2、C", CHOICES, 0, {0: "A", 1: "C"}),
    ("my answers: 1) a 3) b", CHOICES, 0, {0: "a", 2: "b"}),
    ("3B 1A", CHOICES, 0, {0: "A", 2: "B"}),
    ("1A 2? 3B", CHOICES, 0, {0: "A", 2: "B"}),
    ("1A 2不会 3B", CHOICES, 0, {0: "A", 1: "不会", 2: "B"}),
    ("1. A\n2. true\n3. chlorophyll", MIXED, 0, {0: "A", 1: "true", 2: "chlorophyll"}),
    ("1A 2T 3 chlorophyll", MIXED, 0, {0: "A", 1: "T", 2: "chlorophyll"}),
    ("A\ntrue\nchlorophyll", MIXED, 0, {0: "A", 1: "true", 2: "chlorophyll"}),
    ("A, true, chlorophyll", MIXED, 0, {0: "A", 1: "true", 2: "chlorophyll"}),
    ("A C B", CHOICES, 0, {0: "A", 1: "C", 2: "B"}),
    ("ACB", CHOICES, 0, {0: "A", 1: "C", 2: "B"}),
    ("aa", CHOICES, 1, {1: "a", 2: "a"}),
    ("对错对", [TRUTH] * 3, 0, {0: "对", 1: "错", 2: "对"}),
    ("T F T", [TRUTH] * 3, 0, {0: "T", 1: "F", 2: "T"}),
    ("AC", [MULTI, CHOICE], 0, {0: "AC"}),
    ("A, C", [MULTI, CHOICE], 0, {0: "A, C"}),
    ("AC B", [MULTI, CHOICE], 0, {0: "AC", 1: "B"}),
    ("1AC 2B", [MULTI, CHOICE], 0, {0: "AC", 1: "B"}),
    ("第2题选B", CHOICES, 0, {1: "选B"}),
    ("第一題選A，第二題選C", CHOICES, 0, {0: "選A", 1: "選C"}),
    ("q3: x = 4", MIXED, 0, {2: "x = 4"}),
    ("Q2 is B", CHOICES, 0, {1: "B"}),
    ("for 2 I'd say osmosis", CHOICES, 0, {1: "I'd say osmosis"}),
    ("A for 1 and C for 2", CHOICES, 0, {0: "A", 1: "C"}),
    ("1-3 ABC", CHOICES, 0, {0: "A", 1: "B", 2: "C"}),
    ("1B, skip 2, 3C", CHOICES, 0, {0: "B", 2: "C"}),
    ("1A 2C, what is osmosis?", CHOICES, 0, {0: "A", 1: "C"}),
    ("2 osmosis", CHOICES, 0, {1: "osmosis"}),
    ("1. 2.5 2. 3 m/s 3. 1/2", [FILL] * 3, 0, {0: "2.5", 1: "3 m/s", 2: "1/2"}),
    ("1. x = 2\n2. -3", [FILL] * 3, 0, {0: "x = 2", 1: "-3"}),
    ("1) 2 2) 3", [FILL] * 3, 0, {0: "2", 1: "3"}),
    ("1 mitosis\n2 meiosis", [FILL] * 3, 0, {0: "mitosis", 1: "meiosis"}),
    ("2. 5", [FILL] * 3, 0, {1: "5"}),
])  # fmt: skip
def test_reads_which_question_each_answer_is_for(text, questions, current, answers):
    assert read_move(text, questions, current) == Answers(answers)


WHOLE_ANSWERS = [
    (CHOICE, """B | is it B? | B? | b) | 我选B | 是B吗 | osmosis | osmosis? | osmossis | 2
        I think it's diffusion | the second one | B because water moves | B, water moves out
        wait, it's C | not sure, maybe B | is the answer B?"""),
    (TRUTH, """true | F | 对 | 錯 | yes | no
        false, it is the other way round | I think it's true"""),
    (FILL, """1.5 | 3 m/s | 2x | 1/2 | 1 2 | 2 | 2. | 1:2 | 2 A | 1, 2 | 2x + 3y | (1, 2) | 3 - 2x
        chlorophyll? | is it chlorophyll? | 是叶绿体吗 | stop codon | pass | K | 1 or 2 | 2 apples
        1 1/2 | 2^3 | 3e8 | 3个 | World War I | vitamin A | 2 hours 3 minutes | (2)(3) | 1-x"""),
    (SHORT, """Water moves across a membrane. | When it is heated, the water evaporates.
        I think the cell swells because water enters | 因为水分子从低浓度流向高浓度
        What happens is that the cell bursts | It helps the plant make food | Because it is hot?
        解释器逐行执行 | 请求分页 | 换元法 | 计算机不理解自然语言 | Which is why the cell bursts
        1. light 2. water 3. carbon dioxide 4. heat
        The lock and key model explains how it binds"""),
]  # fmt: skip


@pytest.mark.parametrize(
    ("asked", "text"), [(asked, text) for asked, texts in WHOLE_ANSWERS for text in table(texts)]
)
def test_a_lone_answer_is_for_the_current_question(asked, text):
    assert read_move(text, [CHOICE, CHOICE, asked, FILL], 2) == Answers({2: text})


COMMANDS = {
    Hint(1): """hint | /hint | Hint please | can I have a hint? | 提示 | 給我一點提示 | 提示一下
        I don't know, give me a hint | any hints? | gimme a hint | hint plz thx""",
    Hint(2): "hint 3 | /hint 3 | hint for question 3 | 第3题给个提示 | a hint for the third one",
    Skip(1): """skip | /skip | Skip this one. | next question | 跳过 | 這題跳過 | 下一题
        too hard, skip it | next q | 跳过跳过""",
    Skip(2): "skip 3 | skip q3 | 跳过第三题",
    Stop(): "stop | /stop | STOP! | let's stop here | end the quiz | I'm done | 不做了 | 結束測驗",
    Reveal(None): "show answers | /answers | show me all the answers | 公布答案 | 顯示所有答案",
    Reveal(1): "what's the answer? | just tell me the answer | 答案是什么 | 告诉我答案",
    Reveal(2): "what's the answer to 3 | /answers 3 | 第3题的答案是什么？ | 第三题选什么",
    Reveal(
        1, gave_up=True
    ): "I don't know | idk | no idea | 不会 | 我不知道 | 這題不會 | I give up",
    Dispute(None): """I think the key is wrong | /dispute | 答案错了 | you marked me wrong
        my answer was right | 答案是不是錯了？ | The answer key is wrong, it should be C""",
    Dispute(0): "第1题答案错了吧 | /dispute 1 | the key for question 1 is wrong",
}
ASIDES = """
    wait, what does osmosis mean? | why is question 2 B? | why is that the answer to question 2?
    thanks | 5 more | give me an example | I still don't get it | 这个我不懂 | ok | 好的 | 謝謝
    what is osmosis | can you explain question 1 | 为什么第2题选B | 滲透是什麼意思？ | 再来5道
    why is my answer wrong? | I don't know what osmosis means | /quiz cells | ? | 👍 | hmm
    question 2 makes no sense, can you explain? | does osmosis need energy? | 第2题我不懂
    make flashcards on this | is this on the exam? | how many are left | hint 9 | 举个例子
    good question | is osmosis the same as diffusion | what page is this on | 线粒体是干什么的
    这个会考吗 | 还有几题 | my exam is on 15 March | 下周五考试 | 出5道题 | osmosis meaning?
    nvm | bruh | thank u | good night | wat is atp | i hate chemistry | 拜拜 | 好累 | 我去吃饭了
    海马体有什么作用？一句话 | and the amygdala does what? keep it short
"""


@pytest.mark.parametrize("asked", KINDS, ids=lambda asked: asked.kind)
def test_commands_work_whatever_is_asked(asked):
    expected = {text: move for move, texts in COMMANDS.items() for text in table(texts)}
    assert {text: read_move(text, [asked] * 3, 1) for text in expected} == expected


@pytest.mark.parametrize("asked", KINDS, ids=lambda asked: asked.kind)
def test_side_questions_and_chat_are_never_marked(asked):
    moves = {text: read_move(text, [asked] * 5, 1) for text in table(ASIDES)}
    assert {text: move for text, move in moves.items() if move} == {}


def test_an_option_that_sounds_like_a_command_is_an_answer_but_the_slash_form_is_not():
    asked = [Asked("choice", ("pass", "next", "stop", "break"))]
    assert read_move("pass", asked, 0) == Answers({0: "pass"})
    assert read_move("stop", asked, 0) == Answers({0: "stop"})
    assert read_move("/stop", asked, 0) == Stop()


@pytest.mark.parametrize(("text", "right"), [
    ("I got it right", True), ("y", True), ("我答對了", True), ("Yes!", True),
    ("n", False), ("我答错了", False), ("no, I got it wrong", False), ("不对", False),
    ("no idea", False),
])  # fmt: skip
def test_a_self_mark_counts_only_when_awaited(text, right):
    assert read_move(text, MIXED, 1, awaiting_self_mark=True) == SelfMark(right)
    assert not isinstance(read_move(text, MIXED, 1), SelfMark)


@pytest.mark.parametrize("key", ["thank you", "why", "你好"])
def test_the_key_is_an_answer_though_it_sounds_like_chat(key):
    assert read_move(key, [Asked("fill", key=[key])], 0) == Answers({0: key})
    assert read_move(key, [Asked("fill", key=["cat"])], 0) is None


def test_tells_what_is_for_a_quiz_while_a_card_awaits_its_answer():
    quiz = [CHOICE, CHOICE, FILL, FILL]
    said = "2 B | 1A 2C | 第2题选B | q3: x = 4 | hint 2 | show answers"
    unsaid = "B | 2 | 2 m | osmosis | 3. prophase 4. metaphase | I'm done | I don't know"
    assert [text for text in table(f"{said} | {unsaid}") if names_a_question(text, quiz)] == table(
        said
    )


def test_a_finished_quiz_can_still_be_disputed():
    assert read_move("the key is wrong", CHOICES, 3) == Dispute(None)
    assert read_move("B", CHOICES, 3) is None
    assert read_move("hint", CHOICES, 3) is None


@given(
    st.lists(st.sampled_from("ABCD"), min_size=1, max_size=15),
    st.sampled_from(["{}{}", "{}. {}", "{}) {}", "Q{}: {}", "第{}题{}", "{} {}", "({}){}"]),
    st.sampled_from([" ", "\n", ", ", "；", "\r\n"]),
)
def test_any_answer_sheet_is_read_back(letters, style, separator):
    sheet = separator.join(style.format(*pair) for pair in enumerate(letters, start=1))
    assert read_move(sheet, [CHOICE] * 15, 0) == Answers(dict(enumerate(letters)))


@given(
    st.text("0123 .)ABq第题\n,?/hint") | st.text(),
    st.lists(st.sampled_from(KINDS), max_size=4),
    st.integers(0, 4),
)
def test_a_move_names_only_questions_that_exist(text, questions, current):
    move = read_move(text, questions, current)
    named = list(move.by_index) if isinstance(move, Answers) else [getattr(move, "index", None)]
    assert all(index is None or index in range(len(questions)) for index in named)
