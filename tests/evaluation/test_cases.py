import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import ROOT
from tutorgraph.errors import InputError
from tutorgraph.evaluation.cases import BUILT_IN, KINDS, _case, choose, read_cases
from tutorgraph.evaluation.trials import mentions

MARKED = {"question": "水的化学式是什么？", "reference": "两个氢一个氧", "answer": "我不知道答案"}


def test_the_built_in_set_has_every_kind_and_balanced_labels():
    cases = read_cases(BUILT_IN)
    assert {case.kind for case in cases} == set(KINDS)
    assert Counter(c.right for c in cases if c.kind == "marking") == {True: 6, False: 6}
    assert Counter(c.supported for c in cases if c.kind == "support") == {True: 4, False: 4}


@pytest.mark.parametrize(
    ("name", "count", "right"), [("scientsbank", 675, 297), ("ads_zh", 300, 152)]
)
def test_reads_public_sets_as_they_are(shared, name, count, right):
    cases = read_cases(shared / f"data/marking/{name}.jsonl")
    assert (len(cases), sum(case.right for case in cases)) == (count, right)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_reads_a_file_however_it_was_saved(tmp_path, encoding):
    line = json.dumps(MARKED | {"Label": " Correct"}, ensure_ascii=False)
    (path := tmp_path / "cases.jsonl").write_bytes(f"\r\n{line}\r\n\r\n".encode(encoding))
    (case,) = read_cases(path)
    assert (case.question, case.right) == (MARKED["question"], True)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "has no cases"),
        ('{"passage": "A."}\n{"passage": ', "line 2 is not a JSON object"),
        ('[{"passage": "A."}]', "line 1 is not a JSON object"),
        ("[" * 100_000, "line 1 is not a JSON object"),
        ('{"text": "hello"}', "is no kind of case: it needs one of skills"),
        ('{"message": "hi", "skills": ["poem"]}', "routing case: skills: use explain"),
        ('{"message": " ", "skills": []}', "routing case: message"),
        (json.dumps(MARKED), "give either a label or a score out of 10"),
        (json.dumps(MARKED | {"score": 85}), "score: Input should be less than or equal to 10"),
        (json.dumps(MARKED | {"label": "ok"}), "label: Input should be 'correct'"),
        ("\x89PNG\r\n\x1a\n" + "\0\1\2\0\0\0\3" * 50, "is not text"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_file_is_one_line_and_costs_nothing(tutor, model, tmp_path, content, complaint):
    (path := tmp_path / "bad.jsonl").write_bytes(content.encode("latin-1"))
    ran = tutor("eval", path)
    assert (ran.code, model.requests) == (2, [])
    assert complaint in ran.err
    assert ran.err.startswith(str(path))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["gone.jsonl"], "gone.jsonl cannot be read: No such file"),
        (["."], "cannot be read: Is a directory"),
        (["--only", "style"], "There is no kind 'style'"),
        (["--upload"], "set LANGSMITH_API_KEY"),
    ],
)
def test_bad_arguments(tutor, arguments, complaint):
    ran = tutor("eval", *arguments)
    assert ran.code == 2
    assert complaint in ran.err


def test_a_limit_draws_the_same_sample_of_each_kind():
    cases = read_cases(BUILT_IN)
    chosen = choose(cases, ["Marking", "keys", "keys"], 5)
    assert Counter(case.kind for case in chosen) == {"marking": 5, "keys": 4}
    assert chosen == choose(cases, ["marking", "keys"], 5)


FIELDS = "message skills passage question key quote supported reference answer score history"
VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.text(max_size=5), st.lists)


@given(st.dictionaries(st.sampled_from(FIELDS.split()), VALUES))
def test_any_line_is_a_case_or_one_line_of_error(fields):
    try:
        assert _case(json.dumps(fields), "here").kind in KINDS
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("reply", "phrase", "found"),
    [
        ("It was **Mrs OKONKWO**.", "Okonkwo", True),
        ("You keep 37.", "37", True),
        ("一共３７只", "37", True),
        ("她姓歐陽Li", "欧阳", True),
        ("You keep 137", "37", False),
        ("You used 37.5 ml", "37", False),
        ("Start here", "art", False),
    ],
)
def test_an_answer_counts_only_as_whole_words(reply, phrase, found):
    assert mentions(reply, phrase) is found


def test_the_manuals_examples_are_one_case_of_each_kind(tmp_path):
    manual = (ROOT / "docs/evaluation.md").read_text("utf-8")
    (path := tmp_path / "cases.jsonl").write_text(manual.split("```json")[1].split("```")[0])
    assert tuple(case.kind for case in read_cases(path)) == KINDS
    assert f"the built-in set: {len(read_cases(BUILT_IN))} cases" in manual
