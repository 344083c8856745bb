"""Refusals in the learner's language."""

import ast
from string import Formatter

import pytest

from tests.standin import Answer
from tutorgraph.prompts import phrasebook, say
from tutorgraph.prompts.errors import translated

ERRORS = phrasebook("errors")


@pytest.fixture(scope="module")
def raised(pytestconfig):
    """Every string of the product, but for the book of errors itself."""
    folders = ("tutorgraph", "nodes")
    files = (file for name in folders for file in (pytestconfig.rootpath / name).rglob("*.py"))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return "\0".join(map(str, [*strings, *(one["en"] for one in phrasebook("plan").values())]))


def test_every_translated_error_is_still_worded_so(raised):
    def is_raised(wording):
        return all(text.strip() in raised for text, *_ in Formatter().parse(wording))

    reworded = {name for name, phrase in ERRORS.items() if not is_raised(phrase["en"])}
    assert reworded == set(), "bring prompts/phrases/errors.toml into line"


def test_no_error_is_taken_for_another():
    for name, phrase in ERRORS.items():
        values = {field: f"<{field}>" for _, field, *_ in Formatter().parse(phrase["en"]) if field}
        english, chinese = (say(to, f"errors.{name}", **values) for to in ("en", "zh"))
        assert translated("zh", english) == chinese


@pytest.mark.parametrize(
    ("language", "line", "shown"),
    [
        ("en", "a.txt is empty", "a.txt is empty"),
        ("zh", "Ch. 1 {x}.txt is empty", "Ch. 1 {x}.txt 是空文件。"),
        ("zh-Hant", "The card has no front: write one.", "卡片缺少正面，請填寫。"),
        ("zh", "Something new went wrong.", "Something new went wrong."),
        (
            "zh",
            "a refused the key: check A. b broke off (reset): try again",
            "a 拒绝了密钥，请检查 A。b 中途断开（reset），请重试。",
        ),
    ],
)
def test_translates(language, line, shown):
    assert translated(language, line) == shown


def test_a_refusal_comes_in_the_language_that_the_address_names(api, model):
    def detail(language):
        return api.get("/api/cards/x", params={"language": language}).json()["detail"]

    assert (detail("zh"), detail("fr")) == (
        "卡片 'x' 不存在，可能已被删除。",
        "There is no card 'x'.",
    )
    (upload,) = api.ok("POST", "/api/documents?language=zh", files={"files": ("a.txt", b"")})
    assert upload["error"] == "a.txt 是空文件。"
    model.script(Answer("No", status=401))
    assert "拒绝了密钥" in api.ok("POST", "/api/model/test?language=zh")["error"]
    with api.socket("?language=zh") as socket:
        socket.say("hi", options={"quiz_id": 1})
        assert "填写有误" in socket.next()["detail"]
