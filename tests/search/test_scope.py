import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.library import documents
from tutorgraph.library.readers import Reading, Section
from tutorgraph.library.scope import named_scope
from tutorgraph.library.scope.mentions import descriptions, mentions


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("quiz me on Chapter 8.", "chapter 8"),
        ("ch08", "chapter 8"),
        ("ch. 8", "chapter 8"),
        ("chapter eight", "chapter 8"),
        ("chapter XIV", "chapter 14"),
        ("the third chapter", "chapter 3"),
        ("the 21st slide", "slide 21"),
        ("chapters 3, 6 and 8", "chapter 3, chapter 6, chapter 8"),
        ("chapters 3,6,8", "chapter 3, chapter 6, chapter 8"),
        ("chapters 3 to 5 and 9", "chapter 3-5, chapter 9"),
        ("chapter 3 to chapter 5", "chapter 3-5"),
        ("chapter 8, 5 questions", "chapter 8"),
        ("chapter 8, 3 hours", "chapter 8"),
        ("quiz me on 8.2", "section 8.2"),
        ("chapter 8 - 10 hard questions", "chapter 8"),
        ("chapter 8 and 10 multiple choice questions", "chapter 8"),
        ("chapter 8 questions", "chapter 8"),
        ("sections 8.1-8.3", "section 8.1-8.3"),
        ("§8.2", "section 8.2"),
        ("chapter 8, section 2", "section 8.2"),
        ("section 2 of chapter 8", "section 8.2"),
        ("pp. 10–20", "page 10-20"),
        ("第八章", "chapter 8"),
        ("第 12 章出5道题", "chapter 12"),
        ("第三、六和八章", "chapter 3, chapter 6, chapter 8"),
        ("第三章到第五章", "chapter 3-5"),
        ("第八章第二节", "section 8.2"),
        ("讲讲8.2节", "section 8.2"),
        ("总结10-20页", "page 10-20"),
        ("第3页幻灯片", "slide 3"),
        ("第二节课", "lecture 2"),
        ("the chapter I read", ""),
        ("write 3 pages on such 4 things", ""),
        ("写3页笔记", ""),
        ("write the first page of an essay", ""),
        ("what is CH4?", ""),
        ("CH3COOH", ""),
        ("第一次世界大战", ""),
        ("第三周期元素", ""),
        ("I study 5 days a week 2 hours each", "week 2"),
    ],
)
def test_spots_numbered_parts(text, named):
    assert ", ".join(map(str, mentions(text))) == named


PIECES = [
    "chapter",
    "pp.",
    "第",
    "章",
    "节",
    "页",
    "八",
    "十",
    "IV",
    "8",
    "8.2",
    "-",
    ",",
    " ",
    "and",
]


@given(
    st.lists(st.sampled_from([*PIECES, "the ", "notes on", "first ", "٣", "ſlide"])).map("".join)
)
def test_any_text_gives_well_formed_mentions(text):
    for mention in mentions(text):
        assert mention.covers(mention.first)
    for found in (*mentions(text), *descriptions(text)):
        assert text[slice(*found.span)].strip()


def pages(word, count):
    return [Section(f"{word} {number}", f"Text {number}.") for number in range(1, count + 1)]


def headed(*paths):
    return [Section(path[-1], "Text.", path) for path in paths]


FILES = {
    "ch03-biopsychology.md": headed(("Biopsychology", "Genes")),
    "ch06.md": headed(("Learning", "Conditioning")),
    "ch08-memory.md": headed(*[("Memory", name) for name in ("8.1 Storage", "8.2 Brain", "Terms")]),
    "week3.pdf": pages("p.", 4),
    "Cell Biology.pptx": pages("slide", 3),
    "talk.srt": [Section("0:05", "What is transfer learning? It reuses a model.")],
    "self-esteem.md": headed(("Worth",)),
    "生物.md": headed(
        ("第十章 遗传", "第一节 基因"), ("第十章 遗传", "第二节 变异"), ("第11章 进化",)
    ),
}


@pytest.fixture
def shelve(store, monkeypatch):
    def add(files, **options):
        def read_file(_learner, _reader, name, *_, **__):
            return Reading("x", "", files[name])

        monkeypatch.setattr(documents, "run_in_worker", read_file)
        return [documents.add_file(store, "ada", name, b"", **options).document for name in files]

    return add


def shown(scope):
    if scope is None:
        return None
    found = [
        one.document.title if one.whole else "+".join(passage.place for passage in one.passages)
        for one in scope.selections
    ]
    return "; ".join([*found, *(f"no {name}" for name in scope.missing)])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("quiz me on chapter 8", "ch08-memory.md"),
        ("考我第八章", "ch08-memory.md"),
        ("ｃｈａｐｔｅｒ　６", "ch06.md"),
        ("chapters 3, 6 and 9", "ch03-biopsychology.md; ch06.md; no chapter 9"),
        ("chapters 4-8", "ch06.md; ch08-memory.md"),
        ("section 8.2", "8.2 Brain"),
        ("section 8.7", "no section 8.7"),
        ("chapter 10", "第一节 基因+第二节 变异"),
        ("第十章第二节", "第二节 变异"),
        ("第十一章", "第11章 进化"),
        ("pages 2-3", "p. 2+p. 3"),
        ("slide 3", "slide 3"),
        ("page 2 of cell biology.pptx", "slide 2"),
        ("page 9 of week3.pdf", "no page 9"),
        ("page 2 of week4.pdf", "no week4.pdf"),
        ("总结一下week4.pdf的第2页", "no week4.pdf"),
        ("summarise WEEK3.PDF.", "week3.pdf"),
        ("summarise week3.docx", "week3.pdf"),
        ("总结生物.md", "生物.md"),
        ("the week 3 notes", "week3.pdf"),
        ("compare week3.pdf with chapter 6", "ch06.md; week3.pdf"),
        ("chapter 6 of week3.pdf", "no chapter 6"),
        ("notes from ch08-memory", "ch08-memory.md"),
        ("the lecture on transfer learning", "talk.srt"),
        ("the lecture on transfer learning in 5 questions", "talk.srt"),
        ("the chapter on memory", "ch08-memory.md"),
        ("the section about conditioning", "ch06.md"),
        ("my cell biology slides", "Cell Biology.pptx"),
        ("《生物》讲了什么", "生物.md"),
        ("the lecture on transfer pricing", None),
        ("explain memory", None),
        ("make notes on memory", None),
        ("explain self-esteem", None),
        ("what happens in week 12 of pregnancy", None),
        ("what does snake_case mean", None),
    ],
)
def test_finds_what_a_message_names(store, shelve, message, expected):
    shelve(FILES)
    assert shown(named_scope(store, "ada", message)) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"01-algebra.md": pages("p.", 1), "02-calculus.md": pages("p.", 1)}, "02-calculus.md"),
        ({"book.md": headed(("Book", "1 Sets"), ("Book", "2 Maps"))}, "2 Maps"),
        ({"book.md": headed(("Sets", "1.1 Unions"), ("Maps", "2.1 Images"))}, "2.1 Images"),
        ({"ch1-2.md": headed(("Chapter 1",), ("Chapter II: Maps",))}, "Chapter II: Maps"),
        ({"ch1.md": headed(("1. Aims",), ("2. Summary",))}, "no chapter 2"),
        (
            {"ch1.md": headed(("2.1 A slip of the pen",), ("2.2 More",)), "ch2.md": pages("p.", 1)},
            "ch2.md",
        ),
        ({}, "no chapter 2"),
    ],
)
def test_finds_a_chapter_however_it_is_numbered(store, shelve, files, expected):
    shelve(files)
    assert shown(named_scope(store, "ada", "chapter 2")) == expected


def test_a_tie_is_reported_unless_a_collection_or_preference_breaks_it(store, shelve):
    [first] = shelve({"bio-ch8.md": pages("p.", 1)}, collection="biology")
    shelve({"law-ch8.md": pages("p.", 1)}, collection="law")
    shelve({"08-sets.md": pages("p.", 1)}, collection="maths")
    tied = named_scope(store, "ada", "quiz me on chapter 8 please")
    assert (shown(tied), tied.ambiguous) == ("bio-ch8.md; law-ch8.md", True)
    assert tied.rest == "quiz me on please"
    assert shown(named_scope(store, "ada", "chapter 8", collection="law")) == "law-ch8.md"
    preferred = named_scope(store, "ada", "chapter 8", prefer=[first.id])
    assert (shown(preferred), preferred.ambiguous) == ("bio-ch8.md", False)
    assert shown(named_scope(store, "bob", "chapter 8")) == "no chapter 8"


def test_an_ordinary_message_does_not_touch_the_store():
    assert named_scope(None, "ada", "Explain short-term memory, 讲讲光合作用 and x_1") is None
