"""An artifact as the learner may see it now: a key only once it is answered or asked for."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field

from tutorgraph.material import Material
from tutorgraph.nodes.reporting import public_artifact
from tutorgraph.practice import deck
from tutorgraph.server.shapes import View
from tutorgraph.store import artifacts
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.deck.cards import Card, FlashcardKind
from tutorgraph.study.quizzes.questions import QuestionKind
from tutorgraph.study.skill import Support
from tutorgraph.study.skills.flashcards import FLASHCARDS
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.text import Language


class QuestionItem(View):
    kind: QuestionKind
    question: str
    options: list[str]
    difficulty: str
    form: str | None = None
    tolerance: float | None = None
    remark: str | None = None
    """Markdown: why the answer is wrong, or the ruling on a dispute."""
    hint: str | None = None
    answer: str | None = None
    """The learner's."""
    score: float | None = None
    """From 0 to 1, once it is marked."""
    key: list[str] | None = None
    rationale: str | None = None
    support: Support | None = None
    withdrawn: bool = False


class FlashcardItem(View):
    kind: FlashcardKind
    front: str
    back: str
    support: Support | None = None


class BranchItem(View):
    label: str
    children: list[BranchItem]


Item = Annotated[
    QuestionItem | FlashcardItem | BranchItem | dict[str, Any], Field(union_mode="left_to_right")
]


class SittingView(View):
    """Questions are named by their number, from 1."""

    current: int | None
    skipped: list[int]
    self_marking: list[int]
    """Their keys are shown, and the first waits for a `self_mark` move."""
    over: bool
    deadline: datetime | None
    """Of a mock exam."""
    holds_back: bool
    """Nothing is marked, and answers can be changed, until it is handed in."""
    score: float
    marked: int


class ArtifactSummary(View):
    id: str
    type: str
    """The skill that made it: explain, quiz, flashcards, mindmap or notes."""
    topic: str
    session: str
    turn: int
    """The turn that made it."""
    created: datetime
    sitting: SittingView | None
    """Of a quiz."""


class ArtifactView(ArtifactSummary):
    language: Language
    text: str
    """The Markdown of an explanation or of notes."""
    items: list[Item]
    cards: list[Card]
    """What the deck now holds of a set of flashcards, with the learner's edits."""


def artifact_summary(material: Material) -> ArtifactSummary:
    is_quiz = material.type == QUIZ.name
    sitting = _sitting(Artifact.from_material(material)) if is_quiz else None
    named = {"topic": material.title, "sitting": sitting}
    return ArtifactSummary.model_validate(vars(material) | named)


def artifact_view(records: Records, material: Material) -> ArtifactView:
    artifact, cards = artifacts.whole(records, material), []
    if artifact.skill == FLASHCARDS.name:
        cards = deck.search(records, artifact=artifact.id, limit=deck.LONGEST_PAGE).cards[::-1]
    shown = public_artifact(artifact) | {"language": artifact.language, "cards": cards}
    return ArtifactView.model_validate(dict(artifact_summary(material)) | shown)


def _sitting(quiz: Artifact) -> SittingView:
    sitting = QUIZ.sitting(quiz)
    return SittingView(
        current=None if sitting.current is None else sitting.current + 1,
        skipped=[index + 1 for index in sitting.unanswered if index in sitting.skipped],
        self_marking=[index + 1 for index in sitting.self_marking],
        over=sitting.over,
        deadline=datetime.fromtimestamp(sitting.deadline, UTC) if sitting.deadline else None,
        holds_back=sitting.holds_back,
        score=sum(sitting.scores.values()),
        marked=len(sitting.scores),
    )
