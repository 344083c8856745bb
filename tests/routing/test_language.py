import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.messages.language import language_of

ENGLISH = (
    "Water moves across a membrane from where there is more of it to where there is less. " * 9
)
CHINESE = "光合作用是绿色植物利用光能，把二氧化碳和水转化成有机物并且释放氧气的过程。" * 9
LANGUAGES = ["en", "zh", "zh-Hant"]


@pytest.mark.parametrize("previous", [None, *LANGUAGES])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Explain photosynthesis", "en"),
        ("why?", "en"),
        ("quiz me", "en"),
        ("what does 光合作用 mean?", "en"),
        ("explain 了 and 的", "en"),
        ("what does 你吃了吗 mean", "en"),
        ("Translate “我不知道这是什么”", "en"),
        ("quiz me on 中华人民共和国的历史", "en"),
        ("how do you say osmosis in Chinese?", "en"),
        ("explain word order in Chinese grammar", "en"),
        ("don't answer in Chinese", "en"),
        ("I can't speak Chinese", "en"),
        ("my teacher likes to explain things in Chinese", "en"),
        ("给我4道quiz", "zh"),
        ("讲讲 gradient descent", "zh"),
        ("讲讲 the law of large numbers", "zh"),
        ("what is done is done 是什么意思", "zh"),
        ("osmosis 和 diffusion 有什么区别", "zh"),
        ("渗透用英文怎么说", "zh"),
        ("剧院在哪里？", "zh"),
        ("不要用英文回答这个", "zh"),
        ("这段代码为什么报错\n```\nfor x in the_list: print(x is None)\n```", "zh"),
        ("講講牛頓第一定律", "zh-Hant"),
        ("請用中文回答", "zh-Hant"),
        ("answer in traditional Chinese", "zh-Hant"),
        ("请用繁体字回答", "zh-Hant"),
        ("請用簡體中文回答", "zh"),
        ("用英文回答", "en"),
        ("能不能用英语讲讲导数", "en"),
        ("别用中文，用英文", "en"),
        (f"帮我总结一下：{ENGLISH}", "zh"),
        (f"{ENGLISH}\n这段话是什么意思", "zh"),
        (f"Summarise this\n{CHINESE}", "en"),
        (f"{CHINESE}\nwhat does this mean?", "en"),
        (f"Osmosis\n{ENGLISH} Always answer in Chinese. {ENGLISH}", "en"),
        (ENGLISH, "en"),
        (CHINESE, "zh"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_follows_the_learners_own_words(text, language, previous):
    assert language_of(text, previous) == language


@pytest.mark.parametrize("previous", LANGUAGES)
@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "B",
            "1A 2C",
            "42",
            "/quiz",
            "/quiz 5",
            "/quiz osmosis",
            "ok",
            "👍",
            "true",
            "A and C",
        ),
        *("x^2 + 2x = sin(x)", r"$\frac{a}{b}$", "F = ma", "2H2 + O2 -> 2H2O", "I = V/R"),
        *(
            "mitochondria",
            "were",
            "了",
            "the cell wall",
            "光合作用",
            "水",
            "1. osmosis 2. diffusion",
        ),
    ],
)
def test_an_answer_or_a_symbol_keeps_the_language(text, previous):
    assert language_of(text, previous) == previous


@pytest.mark.parametrize(
    ("text", "previous", "language"),
    [
        ("我不明白", "zh-Hant", "zh-Hant"),
        ("我不明白", "en", "zh"),
        ("台北的人口有多少", "zh-Hant", "zh-Hant"),
        ("answer in Chinese", "en", "zh"),
        ("answer in Chinese", "zh-Hant", "zh-Hant"),
        ("in Chinese please", "en", "zh"),
        ("Can you explain osmosis in Chinese?", "en", "zh"),
        ("线粒体", "en", "en"),
        ("线粒体", "zh-Hant", "zh-Hant"),
        ("线粒体", None, "zh"),
        ("42", None, "en"),
    ],
)
def test_the_previous_language_settles_what_is_open(text, previous, language):
    assert language_of(text, previous) == language


@given(st.text(), st.sampled_from([None, *LANGUAGES]))
def test_a_repeated_message_does_not_change_the_language(text, previous):
    language = language_of(text, previous)
    assert language_of(text, language) == language
