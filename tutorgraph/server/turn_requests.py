"""A turn as a client asks for it, over HTTP or the WebSocket."""

from typing import Annotated

from pydantic import Field

from tutorgraph.graph.options import Options, QuizMove, TaskType
from tutorgraph.nodes.arrival import LONGEST_MESSAGE
from tutorgraph.server.shapes import CLEANED, Asked, Id, Text

DOWNLOADS = "/api/downloads/"

Names = Annotated[list[Text], Field(max_length=1000)]


class Move(QuizMove, Asked):
    answers: dict[int, Text] = Field(default_factory=dict, max_length=1000)
    """By question number. A choice is given by its letter or its text; several, as "A, C"."""


class TurnOptions(Asked):
    deep_thinking: bool = False
    task_type: TaskType | None = None
    web_search: bool = False
    force_recall: bool = False
    attached_ids: Names = Field(default_factory=list)
    """Documents, already uploaded, that come with this message."""
    recall_collections: Names = Field(default_factory=list)
    recall_documents: Names = Field(default_factory=list)
    quiz_id: Text | None = None
    quiz_move: Move | None = None

    def for_graph(self) -> Options:
        given = self.model_dump(exclude_defaults=True)
        return Options.model_validate(given | {"download_url": DOWNLOADS, "follow_agent": "no"})


class TurnRequest(Asked):
    session: Id
    """A new id starts a new session."""
    message: Annotated[str, Field(max_length=LONGEST_MESSAGE), CLEANED]
    options: TurnOptions = Field(default_factory=TurnOptions)
