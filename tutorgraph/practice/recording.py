"""What a turn leaves in the deck: its flashcards, and a card for each missed question."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from tutorgraph.practice import attempts, deck
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.mastery import Attempt
from tutorgraph.study.skill import Support
from tutorgraph.study.skills.flashcards import FLASHCARDS
from tutorgraph.study.skills.quiz import QUIZ


def record_flashcards(records: Records, artifact: Artifact, now: datetime, zone: tzinfo) -> None:
    if artifact.skill == FLASHCARDS.name:
        flashcards = [
            replace(
                _blank(artifact, number, item.support),
                kind=item.kind,
                front=item.front,
                back=item.back,
            )
            for number, item in enumerate(FLASHCARDS.items(artifact), 1)
        ]
        deck.add(records, flashcards, now, zone)


def record_attempts(
    records: Records, quiz: Artifact, made: Sequence[Attempt], zone: tzinfo
) -> None:
    questions = QUIZ.items(quiz)
    for index in QUIZ.sitting(quiz).withdrawn:
        attempts.withdraw(records, quiz.id, index + 1)
    for attempt in made:
        attempts.record(records, attempt)
        question = questions[attempt.number - 1]
        if attempt.score < 1 and question.key:
            shown = QUIZ.show(question, attempt.number, quiz.language)
            card = replace(
                _blank(quiz, attempt.number, question.support),
                front=shown.removeprefix(f"**{attempt.number}.** "),
                back=f"{question.labelled_key}\n\n{question.rationale}",
                topic=attempt.topic,
                question=attempt.number,
            )
            deck.add_missed(records, card, attempt.at, zone)


def _blank(artifact: Artifact, number: int, support: Support | None) -> Flashcard:
    card = Flashcard(
        id=f"{artifact.id}-{number}", front="", topic=artifact.topic, artifact=artifact.id
    )
    if support is None:
        return card
    return replace(
        card,
        source=support.label,
        quote=support.quote,
        document=support.document,
        passage=support.passage,
    )
