"""Practising a past paper with its own questions and mark scheme."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from rapidfuzz.fuzz import ratio

from tutorgraph.errors import TutorError
from tutorgraph.library import documents
from tutorgraph.material import Material
from tutorgraph.prompts import say
from tutorgraph.store import artifacts, materials
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Task
from tutorgraph.study.past_papers import PaperQuestion, read_paper
from tutorgraph.study.quizzes.questions import LETTERS, Option, Question
from tutorgraph.study.skills.quiz import QUIZ

_SCHEME = re.compile(
    r"mark[ _-]?scheme|answers?|solutions?|(?<![a-z])(?:ms|key)(?![a-z])|答案|解析", re.I
)
_PAPER = re.compile(
    r"question[ _-]?paper|questions|paper|(?<![a-z])qp(?![a-z])|试[题卷]|参考", re.I
)


def paper_questions(records: Records, named: Sequence[str], task: Task) -> list[Question]:
    """From the first of these documents that is a paper. Questions not yet practised come first."""
    candidates = [materials.get(records, name, "document") for name in named]
    candidates.sort(key=lambda document: bool(_SCHEME.search(document.title)))
    for paper in candidates:
        scheme = _scheme_of(paper, documents.listed(records))
        answers = materials.text_of(records, scheme.id) if scheme else None
        found = read_paper(materials.text_of(records, paper.id), answers)
        if questions := [
            _question(one, paper) for one in found if len(one.options) <= len(LETTERS)
        ]:
            quizzes = artifacts.newest(records, QUIZ.name)
            done = {item["question"] for quiz in quizzes for item in quiz.items}
            if len(questions) > (count := min(task.count or QUIZ.max_count, QUIZ.max_count)):
                questions.sort(key=lambda question: question.question in done)
            return questions[:count]
    raise TutorError(say(task.language, "quiz.no_paper", name=task.topic))


def _scheme_of(paper: Material, library: Sequence[Material]) -> Material | None:
    """The document whose name is the paper's, but for words such as "mark scheme"."""

    def bare(document: Material) -> str:
        stem = PurePath(document.title).stem.casefold()
        return re.sub(r"[\W_]", "", _PAPER.sub("", _SCHEME.sub("", stem)))

    def fits(document: Material) -> bool:
        same_numbers = re.findall(r"\d", bare(document)) == re.findall(r"\d", bare(paper))
        return same_numbers and ratio(bare(document), bare(paper)) > 90

    schemes = (one for one in library if one.id != paper.id and _SCHEME.search(one.title))
    return next(filter(fits, schemes), None)


def _question(found: PaperQuestion, paper: Material) -> Question:
    return Question(
        kind="short" if not found.options else "multi" if len(found.key) > 1 else "choice",
        question=found.text,
        options=[Option(text=option or "—") for option in found.options],
        key=found.key,
        rationale=found.explanation,
        topic=paper.title,
    )
