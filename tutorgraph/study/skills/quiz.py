"""Quiz: choice, fill-in, true or false, and short answer. Keys stay hidden until asked for."""

from collections.abc import Iterator, Sequence
from typing import Any

from tutorgraph.context.digests import format_fields
from tutorgraph.prompts import say
from tutorgraph.study.artifact import Artifact, Task
from tutorgraph.study.deck.duplicates import same_item
from tutorgraph.study.drafting.gaps import Gap
from tutorgraph.study.quizzes.questions import BLANK, FORMS, Question, make_question
from tutorgraph.study.quizzes.sitting import Sitting
from tutorgraph.study.schemas import NUMBER, STRING, Schema, list_of, one_of, optional
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.triggers import Triggers
from tutorgraph.text import Language

_KINDS = ("choice", "fill", "truefalse", "short", "multi")


class Quiz(ItemSkill[Question]):
    name = "quiz"
    title = ("Quiz", "测验")
    triggers = Triggers(
        nouns="quiz(?:zes|z)?|(?<=practice )test|self test"
        "|test|(?:小?测[验试]|小测(?![验试])|小考)(?!题)",
        items="questions?|qs|qns?|quesitons|questons|mcqs?|problems?|exercises?|问题|题目"
        "|(?:练习|测验|测试|应用|计算|证明|解答|[习试考小大])题目?"
        "|练习|(?<![话标主课议专问错例真命])题",
        everyday="questions?|qs|qns?|problems?|exercises?|题目?|练习",
        vague="test|测试|问题",
        solvable="questions?|problems?|exercises?|.*题目?",
        commands="(?:quiz+|test|drill|grill) (?:me|us|myself)"
        "|(?:test|check) my (?:knowledge|understanding)|(?:be|get) (?:quizzed|tested)"
        "|(?<=mind )(?:quizzing|testing) me"
        "|考一?考我|考我|考一?下我|测一?测我|测[试验]一?下我|测[试验]我"
        "|测一?下我|抽查我|抽问我|提问我|(?:quiz|test) (?:一下)?我",
        counters="道|题(?!目)",
        variants={
            "multi": "multi(?:ple)? (?:select|answer|response)|select all(?: that apply)?"
            "|多项选择|不定项选择|多选|复选",
            "choice": "multi(?:ple)? choice|single choice|mcqs?|mc|单项选择|单选|选择",
            "fill": "fill in(?: the)? (?:blank|gap)s?"
            "|fill (?:the )?blanks?|fill in|gap fill|填空|填充",
            "truefalse": "true (?:or |/ |and )?false|t/f|判断|是非|对错",
            "short": "short answer|open ended|free response|简答|问答",
        },
        intrusive=True,
        place_in_pack=3,
    )
    needs = ("explain", "flashcards")
    item = Question
    lead = "question"
    default_count = 5
    tokens_per_item = 400
    has_keys = True

    def fields(self, task: Task) -> dict[str, Schema]:
        # The rationale comes before the answer, so that the model works it out first.
        return {
            **({"topic": one_of(*task.mixes)} if task.mixes else {}),
            "kind": one_of(*([task.variant] if task.variant in _KINDS else _KINDS)),
            "concept": STRING,
            "question": STRING,
            "rationale": STRING,
            "answer": STRING,
            "also_right": optional(list_of(STRING)),
            "distractors": list_of(list_of(STRING, 2, 2), most=4),  # pairs are quicker to write
            "hint": STRING,
            "difficulty": optional(one_of("easy", "medium", "hard")),
            "form": optional(one_of("any", *FORMS)),
            "tolerance": optional(NUMBER),
        }

    def check(self, draft: dict[str, Any], task: Task) -> Question:
        difficulty = draft.get("difficulty") or task.difficulty
        question = make_question(draft | {"difficulty": difficulty}, task.language, seed=task.id)
        topic = draft["topic"] if draft.get("topic") in task.mixes else task.topic
        return question.model_copy(update={"topic": topic})

    def cut(self, gaps: Sequence[Gap], task: Task) -> Iterator[tuple[Gap, dict[str, Any]]]:
        for gap in gaps:
            # Nothing shows that a distractor is false, so a choice is made only on request.
            choice = len(gap.others) == 3 and task.variant == "choice"
            draft = {
                "kind": "choice" if choice else "fill",
                "question": gap.filled(BLANK),
                "answer": gap.answer,
                "distractors": gap.others if choice else [],
                "hint": say(task.language, "quiz.starts_with", start=gap.answer[0]),
                "rationale": say(task.language, "quiz.from_sentence", sentence=gap.sentence),
                "concept": gap.answer,
            }
            yield gap, draft

    def repeats(self, item: Question, earlier: Question) -> bool:
        keys = " ".join(sorted(item.key)), " ".join(sorted(earlier.key))
        return same_item(item.question, keys[0], earlier.question, keys[1], loose=True)

    def show(self, item: Question, number: int, language: Language) -> str:
        rules = [name for name in (item.kind, item.form) if name in ("truefalse", "multi", *FORMS)]
        remarks = [say(language, f"quiz.{name}") for name in rules]
        if item.tolerance:
            remarks.append(say(language, "quiz.tolerance", percent=item.tolerance * 100))
        stem = " ".join([f"**{number}.** {item.question}", *(f"*({r})*" for r in remarks)])
        options = "".join(
            f"- {_kept_in_line(item.label(choice))}\n" for choice in item.choices if item.lettered
        )
        return f"{stem}\n\n{options}\n" if options else f"{stem}\n\n"

    def reveal(self, item: Question, number: int, language: Language) -> str:
        return f"{self.show(item, number, language)}{self.solution(item, language)}\n\n"

    def solution(self, item: Question, language: Language) -> str:
        lines = [say(language, "quiz.key", key=item.labelled_key), item.rationale]
        if support := item.support:
            quote = " ".join(support.quote.split())
            lines = lines[:1] if quote in item.rationale else lines  # cut from that sentence
            lines.append("> " + say(language, "quiz.support", quote=quote, label=support.label))
        return "\n\n".join(filter(None, lines))

    def line(self, item: Question) -> str:
        return item.question

    def public(self, item: Question) -> dict[str, Any]:
        shown = item.model_dump(include={"kind", "question", "difficulty", "form", "tolerance"})
        return shown | {"options": item.choices}

    def public_items(self, artifact: Artifact) -> list[dict[str, Any]]:
        sitting = self.sitting(artifact)
        shown = super().public_items(artifact)
        for index, item in enumerate(self.items(artifact)):
            if result := sitting.results.get(index):
                shown[index] |= result.model_dump()
            if remark := sitting.remarks.get(index):
                shown[index]["remark"] = remark
            if index in sitting.hinted:
                shown[index]["hint"] = item.hint
            if sitting.key_is_known(index):
                shown[index] |= item.model_dump(include={"key", "rationale", "support"})
                shown[index]["withdrawn"] = index in sitting.withdrawn
        return shown

    def closing(self, task: Task) -> str:
        rules = "quiz.mock_rules" if task.minutes else "quiz.how"
        return f"*{say(task.language, rules, minutes=task.minutes)}*"

    def sitting(self, artifact: Artifact) -> Sitting:
        return Sitting.model_validate(artifact.log | {"count": len(artifact.items)})

    def digest(self, artifact: Artifact, limit: int) -> str:
        """An assessment log: the score, the weak points, and each mistake with its fix."""
        questions, sitting = self.items(artifact), self.sitting(artifact)
        scores = sitting.scores
        missed = [index for index, score in scores.items() if score < 1]
        log = {
            "score": [f"{sum(scores.values()):g}/{len(scores)} of {len(questions)}"]
            if scores
            else [],
            "weak": list(dict.fromkeys(questions[i].concept for i in missed)),
            "mistakes": [
                f"Q{i + 1} said {sitting.results[i].answer or 'nothing'}, "
                f"is {questions[i].labelled_key}"
                for i in missed
            ],
            "asked": [] if missed else [self.line(question) for question in questions],
        }
        return format_fields(log, limit)


def _kept_in_line(option: str) -> str:
    """An option of several lines, such as code, stays within its list item."""
    return option.replace("\n", "  \n  ")


SKILL = QUIZ = Quiz()
