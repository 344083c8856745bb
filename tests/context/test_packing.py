import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.context import summary
from tutorgraph.context.citations import CitationCheck
from tutorgraph.context.history import compact_history
from tutorgraph.context.messages import HistoryMessage
from tutorgraph.context.packer import Context, Instructions, Limits, Line, pack
from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.errors import InputError
from tutorgraph.material import Passage, now

words = st.sampled_from(
    ["light ", "光合作用", "$x^2$ ", "</recalled>", "\n\n", "Done. ", "。", "🙂"]
)
texts = st.builds(
    lambda some, times: "".join(some) * times,
    st.lists(words, min_size=1, max_size=6),
    st.integers(1, 60),
)
lines = st.builds(
    Line, st.sampled_from(["recalled", "recent", "profile"]), texts, st.integers(0, 9)
)


def passage(text, number=0):
    size = count_tokens(text)
    return Passage(
        material="d",
        number=number,
        kind="document",
        type="md",
        title="a.md",
        place="p. 1",
        text=text,
        tokens=size,
        session=None,
        turn=None,
        created=now(),
    )


TEACH = Instructions("Teach.")


def count_sent_tokens(prompt):
    texts = [prompt.system, *(text for _, text in prompt.messages)]
    return sum(count_tokens(text) + 4 for text in texts)


def make_history(limits, message, reply):
    messages = (
        HistoryMessage(turn=1, speaker=speaker, text=text, tokens=count_tokens(text))
        for speaker, text in (("learner", message), ("tutor", reply))
    )
    return compact_history(messages, limits.history_budget)


@given(st.lists(lines, max_size=30))
def test_what_is_optional_never_passes_the_budget(optional):
    limits, reply = Limits(128_000, 2000, 6000), "Because of light. " * 100
    context = Context(optional=optional, history=make_history(limits, "Why?", reply))
    prompt = pack(TEACH, "And then?", context, limits)
    assert count_sent_tokens(prompt) <= 2000
    assert prompt.messages[:-1] == [("learner", "Why?"), ("tutor", reply)]
    assert prompt.request.count("</recalled>") <= 1


@given(st.lists(lines, max_size=10), st.lists(texts, max_size=20), texts, st.booleans())
def test_nothing_passes_the_window(optional, sources, long, whole):
    limits = Limits(4096, 4000, 6000)
    context = Context(
        required=[Line("referred", long * 5)],
        optional=optional,
        sources=[passage(text, number) for number, text in enumerate(sources)],
        history=make_history(limits, long, long * 5),
        whole=whole,
    )
    assert count_sent_tokens(pack(TEACH, "Why?", context, limits)) + limits.reply_room <= 4096


def test_only_the_window_limits_what_the_answer_needs():
    long, reply = "A long and needed text. " * 1000, "A long reply. " * 1000
    limits = Limits(128_000, 2000, 6000)
    context = Context(
        required=[Line("referred", long)],
        optional=[Line("profile", "Level: 10")],
        history=make_history(limits, "Why?", reply),
    )
    prompt = pack(TEACH, long, context, limits)
    assert (prompt.request.count(long), prompt.messages[1]) == (2, ("tutor", reply))
    assert "Level: 10" in prompt.system


def test_sources_have_a_budget_of_their_own():
    context = Context(
        sources=[passage("Some fact. " * 100, n) for n in range(50)],
        optional=[Line("recent", "Earlier. " * 500)],
    )
    sizes = pack(TEACH, "Why?", context, Limits(128_000, 2000, 6000)).sizes
    assert (5600 < sizes["sources"] <= 6000, sizes["recent"] > 1000) == (True, True)


def test_a_message_that_cannot_fit_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"5,00\d tokens"):
        pack(TEACH, "word " * 5000, Context(), Limits(4096, 2000, 6000))


@given(texts, st.integers(1, 120))
def test_a_cut_keeps_to_its_limit(text, limit):
    assert count_tokens(clip(text, limit)) <= limit + 1
    assert text.startswith(clip(text, limit).removesuffix("…"))


@given(st.integers(1, 12))
def test_citations_are_checked_however_the_stream_is_cut(size):
    text, check = (
        "So [S1, S3]. Not [S4]. Keep [0, 1] and x[S]. 是【S2】[",
        CitationCheck([passage("a"), passage("b")]),
    )
    passed = "".join(check.feed(text[at : at + size]) for at in range(0, len(text), size))
    assert passed + check.flush() == "So [S1]. Not. Keep [0, 1] and x[S]. 是[S2]["
    assert sorted(check.cited) == [1, 2]


def test_a_summary_is_xml_that_fits():
    points = {name: [f"a < b & {name} {n}" for n in range(50)] for name in summary.SECTIONS}
    written = summary.as_xml(points, 400)
    assert count_tokens(written) <= 400
    assert {name: kept[0] for name, kept in summary.from_xml(written).items()} == {
        name: kept[0] for name, kept in points.items()
    }
