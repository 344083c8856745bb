"""Taking a quiz: what each move does to the sitting, and what the learner is told."""

import math
from dataclasses import replace
from datetime import datetime

from tutorgraph.context.escaping import one_line
from tutorgraph.prompts import say
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.marking import Mark, mark
from tutorgraph.study.marking.question_demands import depends_on_question
from tutorgraph.study.marking.verdicts import best
from tutorgraph.study.mastery import Attempt
from tutorgraph.study.moves import Answers, Hint, Move, Resume, Reveal, SelfMark, Skip, Stop
from tutorgraph.study.quizzes.questions import Question
from tutorgraph.study.quizzes.sitting import Result
from tutorgraph.study.skills.quiz import QUIZ
from tutorgraph.text import Language

_TOLD_REASONS = ("wrong_form", "missing_unit", "wrong_unit", "incomplete", "extra")


def mark_question(question: Question, answer: str) -> Mark:
    if not question.key:
        return Mark("unsure")
    if question.options:
        return mark(
            answer, question.key if question.kind == "multi" else question.key[0], question.choices
        )
    return best(_mark_written(question, answer, key) for key in question.accepted)


def _mark_written(question: Question, answer: str, key: str) -> Mark:
    marked = mark(answer, key, None, question.form, question.tolerance)
    is_doubtful = marked.verdict == "right" and depends_on_question(question.question, answer, key)
    return Mark("unsure") if is_doubtful else marked


class Taking:
    """One message's worth of a quiz. Questions are named by their index."""

    def __init__(self, quiz: Artifact, language: Language, now: datetime) -> None:
        self.questions = QUIZ.items(quiz)
        self.sitting = QUIZ.sitting(quiz)
        self.attempts: list[Attempt] = []
        self.undecided: list[int] = []
        """Answers that code could not mark. Each is to be settled, or left to the learner."""
        self._quiz, self._language, self._now = quiz, language, now
        self._said: list[tuple[int, str]] = []
        self._before = (self.sitting.over, self.sitting.current)

    @property
    def quiz(self) -> Artifact:
        return replace(self._quiz, log=self.sitting.model_dump(mode="json", exclude_defaults=True))

    def play(self, move: Move) -> None:
        if isinstance(move, Resume):
            return self._resume()
        if self.sitting.holds_back:
            return self._sit(move)
        match move:
            case Answers(by_index):
                for index, answer in sorted(by_index.items()):
                    self._answer(index, answer)
            case Hint(index):
                self._hint(index)
            case Skip(index):
                self.sitting.skipped.append(index)
                self._tell(index, "skipped")
            case Reveal(index, gave_up):
                self._reveal_some(index, gave_up=gave_up)
            case SelfMark(right):
                self.settle(self.sitting.self_marking.pop(0), float(right), with_key=False)
            case Stop():
                self.sitting.stopped = True
                self._tell(-1, "stopped")
        return None

    def settle(self, index: int, score: float, note: str = "", *, with_key: bool = True) -> None:
        question, result = self.questions[index], self.sitting.results[index]
        result.score = score
        self._remark(index, note)
        missed = "wrong" if result.answer else "not_attempted"
        verdict = "right" if score == 1 else "partly" if score else missed
        self._tell(
            index, verdict, note, QUIZ.solution(question, self._language) * with_key, score=score
        )
        self.attempts.append(
            Attempt(
                id=f"{self._quiz.id}-{index + 1}",
                artifact=self._quiz.id,
                number=index + 1,
                topic=question.topic or self._quiz.topic,
                concept=question.concept,
                question=question.question,
                answer=result.answer,
                key="; ".join(question.key),
                score=score,
                hinted=index in self.sitting.hinted,
                document=question.support.document if question.support else None,
                passage=question.support.passage if question.support else None,
                at=self._now,
            )
        )

    def leave_to_learner(self, index: int) -> None:
        self.sitting.self_marking.append(index)
        self._tell(index, "self_mark", QUIZ.solution(self.questions[index], self._language))

    def rule_on(self, index: int, *, upheld: bool, reason: str) -> None:
        if not upheld:
            self.sitting.withdrawn.append(index)
        # Why a key stands would give it away.
        known = not upheld or self.sitting.key_is_known(index)
        self._tell(index, "upheld" if upheld else "withdrawn", reason=reason * known)
        self._remark(index, self._said[-1][1])

    def reply(self) -> str:
        said = [text for _, text in sorted(self._said, key=lambda told: told[0])]
        waiting = self.sitting.self_marking
        if waiting and all(index != waiting[0] for index, _ in self._said):
            said.append(say(self._language, "quiz.self_mark", number=waiting[0] + 1))
        was_over, was_current = self._before
        current, sitting = self.sitting.current, self.sitting
        if sitting.over and (self.attempts or sitting.withdrawn or not was_over):
            said += self._result()
        elif current is not None and current != was_current and not (sitting.holds_back or waiting):
            shown = QUIZ.show(self.questions[current], current + 1, self._language)
            said += [say(self._language, "quiz.next"), shown]
        return "\n\n".join(text.strip() for text in said)

    def _resume(self) -> None:
        self.sitting.stopped, self.sitting.skipped = False, []
        self._before = (False, self.sitting.current)
        self._said.append((-1, QUIZ.heading(self._quiz.topic, self._language)))
        for index in self.sitting.unanswered:
            self._said.append((index, QUIZ.show(self.questions[index], index + 1, self._language)))

    def _answer(self, index: int, answer: str) -> None:
        if not 0 <= index < self.sitting.count:
            self._tell(index, "no_such", count=self.sitting.count)
        elif index not in self.sitting.unanswered:
            self._tell(index, "already")
        else:
            self._mark(index, answer)

    def _mark(self, index: int, answer: str) -> None:
        question = self.questions[index]
        marked = mark_question(question, answer)
        if marked.verdict == "unsure" and question.options and index not in self.sitting.results:
            return self._tell(index, "unclear")
        chosen = [question.options[place] for place in marked.chosen]
        self.sitting.results[index] = Result(
            answer="; ".join(question.label(option.text) for option in chosen) or answer
        )
        if marked.verdict == "unsure":
            return self.undecided.append(index)
        notes = [
            say(self._language, "quiz.why_not", option=question.label(option.text), why=option.why)
            for option in chosen
            if option.why and option.text not in question.key
        ]
        if marked.reason in _TOLD_REASONS:
            notes.insert(0, say(self._language, f"quiz.{marked.reason}"))
        return self.settle(index, float(marked.verdict == "right"), "\n\n".join(notes))

    def _hint(self, index: int) -> None:
        hint = self.questions[index].hint
        if hint and index not in self.sitting.hinted:
            self.sitting.hinted.append(index)
        self._tell(index, "hint" if hint else "no_hint", hint=hint)

    def _reveal_some(self, index: int | None, *, gave_up: bool) -> None:
        for one in range(self.sitting.count) if index is None else [index]:
            self._reveal(one, gave_up=gave_up)

    def _reveal(self, index: int, *, gave_up: bool) -> None:
        is_open = index in self.sitting.unanswered
        if is_open:
            self.sitting.results[index] = Result(answer="")
        if is_open and gave_up:
            self.settle(index, 0)
        elif index not in self.sitting.withdrawn:
            self._said.append(
                (index, QUIZ.reveal(self.questions[index], index + 1, self._language))
            )

    def _sit(self, move: Move) -> None:
        """In a mock exam answers may be changed, and all are marked when it is handed in."""
        sitting = self.sitting
        seconds = (sitting.deadline or 0) - self._now.timestamp()
        if seconds > 0 and isinstance(move, Answers):
            given = {
                i: Result(answer=a) for i, a in move.by_index.items() if 0 <= i < sitting.count
            }
            sitting.results |= given
        elif seconds > 0 and isinstance(move, Skip):
            sitting.skipped.append(move.index)
        elif seconds > 0 and not isinstance(move, Stop):
            return self._tell(-1, "mock_no_help")
        if seconds > 0 and sitting.unanswered and not isinstance(move, Stop):
            done, left = len(sitting.results), math.ceil(seconds / 60)
            return self._tell(-1, "mock_noted", answered=done, count=sitting.count, minutes=left)
        if seconds <= 0:
            self._tell(-1, "mock_late")
        sitting.stopped = True
        for index in range(sitting.count):
            if index in sitting.results:
                self._mark(index, sitting.results[index].answer)
            else:
                self._reveal(index, gave_up=True)
        return None

    def _result(self) -> list[str]:
        language, scores = self._language, self.sitting.scores
        said = [say(language, "quiz.score", score=sum(scores.values()), count=len(scores))]
        said = said if scores else []
        comma = say(language, "quiz.comma")
        if open_ones := comma.join(str(index + 1) for index in self.sitting.unanswered):
            said.append(say(language, "quiz.unanswered", numbers=open_ones))
        if self.sitting.deadline is not None:
            by_topic: dict[str, list[float]] = {}
            for index, score in scores.items():
                by_topic.setdefault(self.questions[index].topic, []).append(score)
            rows = (f"| {one_line(t)} | {sum(s):g} / {len(s)} |" for t, s in by_topic.items())
            said.append("\n".join([say(language, "quiz.by_topic"), "|---|---|", *rows]))
        if any(score < 1 for score in scores.values()):
            said.append(say(language, "quiz.come_back"))
        return said

    def _remark(self, index: int, text: str) -> None:
        if text:
            remarks = self.sitting.remarks
            remarks[index] = f"{remarks.get(index, '')}\n\n{text}".strip()

    def _tell(self, index: int, phrase: str, *more: str, **values: object) -> None:
        line = say(self._language, f"quiz.{phrase}", number=index + 1, **values)
        self._said.append((index, "\n\n".join(filter(None, [line, *more]))))
