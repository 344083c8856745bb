"""Running cases as LangSmith experiments, one for each kind. Nothing is uploaded unless asked."""

import asyncio
import io
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass
from typing import Any
from uuid import uuid4

from langchain_core.messages import HumanMessage
from langsmith import Client, aevaluate, tracing_context
from langsmith.schemas import Example
from langsmith.utils import LangSmithError
from pydantic import Field, SecretStr

from tutorgraph.errors import InputError, TutorError
from tutorgraph.evaluation.cases import KINDS, Case
from tutorgraph.evaluation.sandbox import sandbox
from tutorgraph.evaluation.trials import Trial, Verdict
from tutorgraph.graph.conversation import Conversations
from tutorgraph.models.contract import Progress, Request
from tutorgraph.settings import Settings
from tutorgraph.text import fingerprint

_AT_ONCE = 4


class EvaluationSettings(Settings):
    langsmith_api_key: SecretStr | None = Field(None, validation_alias="LANGSMITH_API_KEY")
    langsmith_endpoint: str | None = Field(None, validation_alias="LANGSMITH_ENDPOINT")


@dataclass(frozen=True)
class Scored:
    kind: str
    results: list[tuple[Case, Verdict]]
    url: str | None
    """Of the experiment, if it was uploaded."""

    @property
    def score(self) -> float:
        """A case with no result counts as a miss."""
        return sum(verdict.score or 0 for _, verdict in self.results) / len(self.results)

    @property
    def unscored(self) -> int:
        return sum(verdict.score is None for _, verdict in self.results)


@dataclass(frozen=True)
class Evaluation:
    model: str
    fast_model: str
    kinds: list[Scored]


def evaluate(
    cases: Sequence[Case], settings: EvaluationSettings, progress: Progress, *, upload: bool
) -> Evaluation:
    key = settings.langsmith_api_key
    if upload and key is None:
        raise InputError("--upload needs a LangSmith account: set LANGSMITH_API_KEY.")
    client = Client(
        settings.langsmith_endpoint,
        api_key=key.get_secret_value() if key else None,
        auto_batch_tracing=False,  # its thread would call the service as soon as it started
    )
    with sandbox(settings) as conversations, tracing_context(enabled=False):
        conversations.services.models.prepare(progress)
        try:
            return asyncio.run(_Experiments(conversations, client, progress, upload).run(cases))
        except LangSmithError as error:
            raise TutorError(
                f"LangSmith did not take the upload ({type(error).__name__}): "
                "check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT."
            ) from None


@dataclass(frozen=True)
class _Experiments:
    conversations: Conversations
    client: Client
    progress: Progress
    upload: bool

    async def run(self, cases: Sequence[Case]) -> Evaluation:
        models = self.conversations.services.models
        # A wrong key is then one error, and not a score of nought.
        await models.complete(Request(role="main", messages=[HumanMessage("Hi")], max_tokens=16))
        grouped = ([case for case in cases if case.kind == kind] for kind in KINDS)
        kinds = [await self._experiment(group) for group in grouped if group]
        return Evaluation(models.info("main").name, models.info("fast").name, kinds)

    async def _experiment(self, cases: Sequence[Case]) -> Scored:
        kind, model = cases[0].kind, self.conversations.services.models.info("main")
        verdicts: dict[int, Verdict] = {}
        bugs: list[Exception] = []

        async def tutor(inputs: dict[str, Any]) -> dict[str, Any]:
            index = inputs["number"] - 1
            self.progress(kind, len(verdicts), len(cases))
            # LangSmith turns tracing on around a target, even when it is to upload nothing.
            with tracing_context(enabled=self.upload):
                try:
                    verdicts[index] = await Trial(self.conversations).run(cases[index])
                except Exception as error:  # LangSmith would log it and go on
                    bugs.append(error)
                    verdicts[index] = Verdict(None, type(error).__name__)
            return asdict(verdicts[index])

        def score(outputs: dict[str, Any]) -> dict[str, Any]:
            return {"key": kind, "score": outputs["score"] or 0, "comment": outputs["observed"]}

        examples = await asyncio.to_thread(self._examples, cases)
        with _hushed():
            results = await aevaluate(
                tutor,
                examples,
                evaluators=[score],
                metadata={"model": model.name},
                experiment_prefix=f"tutorgraph-{kind}",
                max_concurrency=1 if model.small else _AT_ONCE,
                client=self.client,
                upload_runs=self.upload,
                disable_evaluator_tracing=True,
            )
        if bugs:
            raise bugs[0]
        paired = [(case, verdicts[index]) for index, case in enumerate(cases)]
        return Scored(kind, paired, results.url if self.upload else None)

    def _examples(self, cases: Sequence[Case]) -> list[Example]:
        """A data set is named by its content, so that runs on the same cases stand side by side."""
        content = json.dumps([case.model_dump() for case in cases])
        name = f"tutorgraph-{cases[0].kind}-{fingerprint(content)[:8]}"
        examples = [
            Example(
                id=uuid4(),
                inputs={"number": number, **case.model_dump(mode="json", exclude=case.labels)},
                outputs=case.model_dump(mode="json", include=case.labels, exclude_none=True),
            )
            for number, case in enumerate(cases, 1)
        ]
        if not self.upload:
            return examples
        if not self.client.has_dataset(dataset_name=name):
            self.client.create_dataset(name)
        there = list(self.client.list_examples(dataset_name=name))
        numbers = {one.inputs["number"] for one in there if one.inputs}
        missing = [
            {"inputs": one.inputs, "outputs": one.outputs}
            for number, one in enumerate(examples, 1)
            if number not in numbers
        ]
        if not missing:
            return there
        self.client.create_examples(dataset_name=name, examples=missing)
        return list(self.client.list_examples(dataset_name=name))


@contextmanager
def _hushed() -> Iterator[None]:
    """LangSmith prints a banner and a bar of its own. Only its failures to upload are shown."""
    log, shown = logging.getLogger("langsmith"), logging.StreamHandler()
    log.addHandler(shown)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        log.removeHandler(shown)
