"""What a caller may say about a turn beside its message: LangGraph's runtime context."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

TaskType = Literal[
    "simple_interaction",
    "comparison_evaluation",
    "summary_extraction",
    "compliance_matching",
    "knowledge_reasoning",
    "template_generation",
]
FollowAgent = Literal["interrupting", "refusing", "no"]


class QuizMove(BaseModel):
    """A move made with a button. The message then only says in words what it was."""

    model_config = ConfigDict(frozen=True)

    action: Literal[
        "answer", "hint", "skip", "reveal", "give_up", "dispute", "self_mark", "hand_in"
    ]
    number: int | None = None
    """From 1. By default the current question; to reveal, all; to dispute, the last marked."""
    answers: dict[int, str] = {}
    """By question number."""
    right: bool = False
    """For a self-mark."""


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    learner_id: str | None = None
    """Heeded only where there is no authentication. Without one, a thread is its own learner."""
    tutor_session: str | None = None
    """The session's id, where that is not the thread's."""
    deep_thinking: bool = False
    task_type: TaskType | None = None
    web_search: bool = False
    force_recall: bool = False
    """Retrieve passages even from a document that would fit whole."""
    attached_ids: list[str] = []
    """Documents, already in the library, that come with this message."""
    attached_text: str | None = None
    recall_collections: list[str] = []
    recall_documents: list[str] = []
    quiz_id: str | None = None
    """The quiz that the message answers, where that is not the latest."""
    quiz_move: QuizMove | None = None
    follow_agent: FollowAgent = "interrupting"
    """Whether a turn waits for a coding agent, and what it does when that asks for permission."""
    download_url: str | None = None
    """Where a file exported in chat can be fetched, up to its name."""

    def for_a_retry(self, attached: list[str]) -> dict[str, Any]:
        """Without what the door supplies, and with attachments by the ids that they now have."""
        supplied = {"learner_id", "tutor_session", "attached_text", "download_url", "follow_agent"}
        again = self.model_copy(update={"attached_ids": attached})
        return again.model_dump(mode="json", exclude_defaults=True, exclude=supplied)

    @classmethod
    def read(cls, context: object, configurable: Mapping[str, Any]) -> Options:
        """In a subgraph the context is the host's own: any object, a mapping, or None."""
        if isinstance(context, Mapping):
            given = dict(context)
        elif isinstance(context, cls):
            given = context.model_dump(exclude_unset=True)
        else:
            given = {name: getattr(context, name, None) for name in cls.model_fields}
        values = {name: given.get(name) or configurable.get(name) for name in cls.model_fields}
        return cls.model_validate({name: value for name, value in values.items() if value})
