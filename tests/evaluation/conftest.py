import json

import pytest

from tests.cli.conftest import model, tutor

__all__ = ["model", "tutor"]


@pytest.fixture
def write_cases(tmp_path):
    def write(*cases):
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return path

    return write


@pytest.fixture
def results(tutor, write_cases):
    """Each case's score and what was observed."""

    def run(*cases):
        ran = tutor("eval", write_cases(*cases), "--json")
        assert ran.code == 0, ran.err
        kinds = json.loads(ran.out)["kinds"]
        return [(one["score"], one["observed"]) for kind in kinds for one in kind["cases"]]

    return run
