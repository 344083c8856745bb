import pytest

from tests.models.asking import READ, ask
from tests.standin import Answer
from tutorgraph.models.catalog import Account
from tutorgraph.models.contract import ModelError
from tutorgraph.models.failures import diagnose
from tutorgraph.study.schemas import STRING, list_of, record, titled

ACCOUNT = Account("secret", "https://example.com", "THE_KEY", "THE_URL")
QUOTA = "You exceeded your current quota, please check your plan and billing details."
NO_REGION = "User location is not supported for the API use."
QUIZ = titled("quiz", record(items=list_of(record(options=list_of(STRING, most=4)), 20, 20)))


class RefusalError(Exception):
    def __init__(self, status, body):
        self.status_code, self.body = status, body


@pytest.mark.parametrize(
    ("status", "kind", "message", "cause", "advice"),
    [
        (429, "insufficient_quota", QUOTA, "denied", "account"),
        (429, None, QUOTA, "outage", "try again"),  # Gemini says this of a minute's limit
        (429, "exceeded_current_quota_error", "Please recharge", "denied", "recharge"),
        (402, None, "Payment required", "denied", "account"),
        (400, None, NO_REGION, "denied", "location"),
        (403, "unsupported_country_region_territory", "Not supported", "denied", "account"),
        (401, None, "Invalid Authentication", "setting", "THE_KEY and THE_URL"),
        (400, "content_filter", "It was considered high risk", "filter", "other words"),
        (None, None, "The prompt is greater than the context length", "overflow", "TUTOR_WINDOW"),
        (429, None, "Token limit per minute reached", "outage", "try again"),
    ],
)
def test_tells_refusals_apart(status, kind, message, cause, advice):
    failure = diagnose(RefusalError(status, {"message": message, "type": kind}), "m", "S", ACCOUNT)
    assert failure.cause == cause
    assert advice in failure.line


def test_the_fallback_answers_when_the_account_is_denied(standin):
    standin.use("gemini+kimi").script(Answer(NO_REGION, status=400), "From Kimi.")
    assert ask()[-1].text == "From Kimi."


def test_gemini_is_asked_again_without_the_item_counts(standin):
    standin.use("gemini").script(Answer("Request contains an invalid argument.", status=400), "{}")
    assert ask(schema=QUIZ)[-1].text == "{}"
    uncounted = titled("quiz", record(items=list_of(record(options=list_of(STRING)))))
    assert [seen.schema for seen in standin.requests] == [QUIZ, uncounted]


@pytest.mark.parametrize(("schema", "requests"), [(QUIZ, 2), (None, 1)])
def test_a_refusal_with_another_cause_ends_the_call(standin, schema, requests):
    standin.use("gemini").respond = lambda seen: Answer("No.", status=400)
    with pytest.raises(ModelError, match="refused the request"):
        ask(schema=schema)
    assert len(standin.requests) == requests


def test_a_router_with_no_model_that_takes_tools_is_asked_without_them(standin):
    no_route = Answer("No endpoints found that support tool use.", status=404)
    standin.use("openai").script(no_route, "Without.")
    assert ask(tools=[READ])[-1].text == "Without."
