"""A quiz question, and the checks that a model's draft passes to become one."""

import random
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from tutorgraph.prompts import say
from tutorgraph.study.skill import Item, UnsoundError
from tutorgraph.text import Language, rule, sentences

QuestionKind = Literal["choice", "multi", "truefalse", "fill", "short"]
LETTERS = "ABCDEFGH"
FORMS = ("expanded", "factored", "lowest terms")
BLANK = "____"

_LABEL = rule(
    r"^(?:[(（]([A-Ha-h])[)）]|([A-Ha-hＡ-Ｈ])(?:[.):] |[、．：）])|([A-H])[.)])\s*(?=\S)"
)
_NUMBERING = rule(r"^(?:Q(?:uestion)? ?\d+ ?[.:)]|\d+[.)](?= )|\d+、|第\d+题[:：]?)\s*", re.I)
_LISTED_OPTIONS = rule(r"\s+\(?A[.)．、].+\s\(?B[.)．、].+", re.DOTALL)
_CATCH_ALL = rule(
    r"\b(?:all|none|both|neither|any) of (?:the )?(?:above|these|them|others)|[以上]{2}|上述"
    r"|都不?[对是對]$",
    re.IGNORECASE,
)
_NAMES_OPTIONS = rule(
    r"^(?:[Bb]oth |[Oo]nly )?[A-D] ?(?:and|&|和|与|與) ?[A-D](?: only|都.{1,2})?$"
)
_LETTER_MENTION = rule(
    r"(?P<lead>\b(?i:options?|choices?|answer(?: is)?:?) \(?|[选選][项項择擇]? ?"
    r"|答案[是为為：:]? ?)"
    r"(?P<led>[A-H])(?![A-Za-z0-9'’(])\)?"
    r"|(?<![A-Za-z0-9])(?<![a-z] )\(?(?P<bare>[A-H])\)?"
    r"(?= is (?:the )?(?:in)?(?:correct|right|wrong)| ?[选選]?[项項]| ?(?:正确|正確|错误|錯誤))"
    r"|(?<=\b(?:so|So) )(?P<concluded>[A-H])(?= is|[.,]|$)"
)
_TRUTH = dict.fromkeys(
    ("true", "t", "yes", "对", "對", "正确", "正確", "是", "√", "✓"), 0
) | dict.fromkeys(("false", "f", "no", "错", "錯", "错误", "錯誤", "否", "×", "✗"), 1)
_GAP = rule(r"(?:\\?[_＿]){3,}|(?<![A-Za-z])(?:\\?[_＿]){2}(?![A-Za-z])|[(（] +[)）]")
_SEVERAL_RIGHT = rule(r"(?i)(?:select|choose|tick) all|多选|多選")
_OTHER_MENTION = rule(
    r"(?<![\w)])[(（][A-D][)）]|(?<![A-Za-z])[A-D](?:[、,，] ?[A-D])+(?![A-Za-z])"
    r"|(?i:\b(?:first|second|third|fourth|last) (?:option|choice)\b)|(?:第[一二三四]|最后一)个选项"
)
_SOLE_LABEL = rule(r"^[A-D](?:[.)] (?=[^a-z])|[、．])")
_LOOSEST_TOLERANCE = 0.1


class Option(Item):
    text: str = Field(min_length=1)
    why: str = ""
    """Why it is wrong, if it is."""

    @model_validator(mode="before")
    @classmethod
    def _pair_or_text(cls, value: object) -> object:
        if isinstance(value, list):
            return dict(zip(("text", "why"), value, strict=True))
        return {"text": value} if isinstance(value, str | int | float) else value


class Question(Item):
    kind: QuestionKind
    question: str
    options: list[Option] = []
    key: list[str]
    alternatives: list[str] = []
    """Other answers that are as right, where there are no options."""
    hint: str = ""
    rationale: str = ""
    """Why the key is right. For a short answer it is also the rubric."""
    difficulty: str = "medium"
    concept: str = ""
    topic: str = ""
    form: str | None = None
    tolerance: float | None = None

    @property
    def choices(self) -> list[str]:
        return [option.text for option in self.options]

    @property
    def accepted(self) -> list[str]:
        return [*self.key, *self.alternatives]

    @property
    def lettered(self) -> bool:
        return self.kind in ("choice", "multi")

    def label(self, choice: str) -> str:
        """An answer as the learner saw it: with its letter, if it had one."""
        return f"{LETTERS[self.choices.index(choice)]}. {choice}" if self.lettered else choice

    @property
    def labelled_key(self) -> str:
        return "; ".join(map(self.label, self.key))


class Draft(Item):
    """The model names the answer and the distractors, so no letter exists until we deal them."""

    kind: QuestionKind | None = None
    question: str = Field(min_length=1)
    answer: str = Field(min_length=1)
    also_right: list[str] = []
    distractors: list[Option] = []
    options: list[Option] = []
    """What a model that ignores the schema writes instead of distractors."""
    hint: str = ""
    rationale: str = ""
    difficulty: str = "medium"
    concept: str = ""
    form: str = ""
    tolerance: float = 0

    @field_validator("answer", mode="before")
    @classmethod
    def _truth_as_text(cls, value: object) -> object:
        return str(value) if isinstance(value, bool) else value


def make_question(written: dict[str, Any], language: Language, seed: str) -> Question:
    draft = Draft.model_validate({name: v for name, v in written.items() if v is not None})
    kind = draft.kind or ("choice" if draft.distractors or draft.options else "short")
    text = _NUMBERING.sub("", draft.question)
    options: list[Option] = []
    named: dict[str, str] = {}
    key = [draft.answer]
    if kind == "truefalse":
        options, key = _true_or_false(draft.answer, language)
    elif kind in ("choice", "multi"):
        options, key, named = _deal(draft, random.Random(seed + text))
        kind = "multi" if len(key) > 1 else "choice"
        text = _without_listed_options(text, options)
    elif kind == "fill":
        text, blanks = _GAP.subn(BLANK, text)
        kind = "fill" if blanks else "short"
        if blanks > 1 and draft.also_right:
            raise UnsoundError("a fill question needs one gap, with one answer")
    exact = not options and any(character.isdigit() for character in draft.answer)
    algebraic = not options and bool(re.search(r"[-+/^(\\]", draft.answer))
    return Question(
        kind=kind,
        question=text,
        options=[Option(text=o.text, why=_reword(o.why, named, text)) for o in options],
        key=key,
        alternatives=[] if options else [one for one in draft.also_right if one],
        hint=_reword(draft.hint, named, text),
        rationale=_reword(draft.rationale, named, text),
        difficulty=draft.difficulty,
        concept=draft.concept,
        form=draft.form if algebraic and draft.form in FORMS else None,
        tolerance=draft.tolerance if exact and 0 < draft.tolerance <= _LOOSEST_TOLERANCE else None,
    )


def _true_or_false(answer: str, language: Language) -> tuple[list[Option], list[str]]:
    choices = [say(language, "quiz.true"), say(language, "quiz.false")]
    truth = _TRUTH.get(re.split(r"[.。,，:：;]| [-–—(]", answer.casefold())[0].strip())
    if truth is None:
        raise UnsoundError("the answer to a truefalse question must be true or false")
    return [Option(text=choice) for choice in choices], [choices[truth]]


def _deal(draft: Draft, dealer: random.Random) -> tuple[list[Option], list[str], dict[str, str]]:
    """The shuffled options, the key, and what each letter meant to the model, if known."""
    several = draft.kind == "multi" or _SEVERAL_RIGHT.search(draft.question)
    answers = [draft.answer, *(draft.also_right if several else [])]
    wordy = draft.distractors and all(len(one.text) > 3 for one in draft.distractors)
    if draft.answer in tuple("ABCD") and wordy and not draft.options:
        raise UnsoundError("the answer must be the option's text, not a letter")
    written = draft.options or [*(Option(text=answer) for answer in answers), *draft.distractors]
    letters, texts = _strip_labels([option.text for option in written])
    named = dict(zip(letters or (LETTERS if draft.options else ""), texts, strict=False))
    key = [_find(a, texts, named) for a in answers] if draft.options else texts[: len(answers)]
    if not 2 <= len(texts) <= len(LETTERS) or len(key) == len(texts):
        raise UnsoundError("a choice question needs an answer and three distractors")
    if len({_folded(text) for text in texts}) < len(texts):
        raise UnsoundError("two options were the same")
    if any(_NAMES_OPTIONS.match(text) for text in texts):
        raise UnsoundError("an option named other options by letter")
    options = [Option(text=text, why=old.why) for text, old in zip(texts, written, strict=True)]
    dealer.shuffle(options)
    options.sort(key=lambda option: bool(_CATCH_ALL.search(option.text)))
    dealt_key = [option.text for option in options if option.text in key]
    return options, dealt_key, named or {"": key[0]}


def _strip_labels(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Letters are labels only if no two are alike: "E. coli" beside "yeast" keeps its initial."""
    labels = [_LABEL.match(text) for text in texts]
    letters = [_folded("".join(label.groups(""))).upper() for label in labels if label]
    in_range = set(letters) <= set(LETTERS[: max(4, len(texts))])
    if len(letters) < max(2, len(texts) - 1) or len(set(letters)) < len(letters) or not in_range:
        first, *rest = texts  # a label on the answer alone would give it away
        return [], [_SOLE_LABEL.sub("", first) if len(letters) == 1 else first, *rest]
    bare = [_LABEL.sub("", text) for text in texts]
    return (letters if len(letters) == len(texts) else []), bare


def _find(answer: str, texts: Sequence[str], named: dict[str, str]) -> str:
    spellings = (_folded(answer), _folded(_LABEL.sub("", answer)))
    found = next((text for text in texts if _folded(text) in spellings), None)
    if found := found or named.get(answer.strip("().").upper()):
        return found
    raise UnsoundError("the answer was not among the options")


def _folded(text: str) -> str:
    """Case is kept where it can matter: Co and CO, AaBb and AABb."""
    folded = "".join(unicodedata.normalize("NFKC", text).split()).rstrip(".。")
    is_word = len(folded) > 3 and not re.search(r"[\d$]|[a-z][A-Z]|[A-Z]{2}[a-z]", folded)
    return folded.casefold() if is_word else folded


def _without_listed_options(text: str, options: Sequence[Option]) -> str:
    listed = _LISTED_OPTIONS.search(text)
    if listed and all(option.text in listed[0] for option in options):
        return text[: listed.start()]
    return text


def _reword(remark: str, named: dict[str, str], question: str) -> str:
    """The shuffle has made letters stale. Each becomes its option's text, or its sentence goes."""
    # A letter that the question or an option uses, such as a matrix or a blood group, is no label.
    own = set(
        re.findall(r"(?<![A-Za-z])(?<!^)[A-H](?![A-Za-z])", " ".join([question, *named.values()]))
    )

    def spell_out(mention: re.Match[str]) -> str:
        letter = mention["led"] or mention["bare"] or mention["concluded"]
        if letter in own and not re.search(r"(?i)option|choice|[项項]", mention["lead"] or ""):
            return mention[0]
        affirms = re.search(r"(?i)answer|答案|[选選]$", mention["lead"] or "") or re.match(
            r" is (?:the )?(?:correct|right)| ?正[确確]", mention.string[mention.end() :]
        )
        text = named.get(letter) or (named.get("") if affirms else None)
        return f"{(mention['lead'] or '').removesuffix('(')}“{text}”" if text else "\0"

    for sentence in sentences(remark) if named else ():
        reworded = _LETTER_MENTION.sub(spell_out, sentence)
        stale = any(own.isdisjoint(found[0]) for found in _OTHER_MENTION.finditer(reworded))
        remark = remark.replace(sentence, "" if stale or "\0" in reworded else reworded, 1)
    return remark.strip()
