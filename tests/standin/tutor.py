"""A stand-in's answers to the tutor's prompts: sound, distinct, and of a real reply's size."""

import json
import random
import re
from itertools import count

from tests.standin.script import Answer
from tutorgraph.context.tokens import clip
from tutorgraph.text import sentences

SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
CHARACTERS = "山川林木花草鱼鸟金石水火风云雷电星月江河湖海春夏秋冬"
FILLER = re.findall(
    r"\w+",
    "the leaf takes in light and water and stores energy as sugar while each cell passes gas "
    "through a thin wall so that a plant can grow in warm air during the day",
)


class Tutor:
    """Set it as `standin.respond`."""

    def __init__(self, reply_tokens=400):
        self.reply_tokens = reply_tokens
        self._serial = count(1)

    def __call__(self, seen):
        chinese = "Chinese" in seen.system
        if seen.schema is None:
            return Answer(self.prose(chinese))
        match seen.schema["title"]:
            case "marks":
                marks = [{"feedback": "Half of it is there.", "score": 0.5, "aside": False}]
                written = {"marks": marks * seen.schema["properties"]["marks"]["minItems"]}
            case "solution":
                written = {"reasoning": "Worked afresh.", "answer": "A", "flawed": False}
            case "memories":
                written = {"memories": []}
            case "summary":
                written = {name: [f"{name} so far"] for name in seen.schema["properties"]}
            case skill:
                written = {"items": self.items(skill, seen, chinese)}
        return Answer(json.dumps(written, ensure_ascii=False))

    def word(self, chinese=False):
        dice = random.Random(next(self._serial))
        return "".join(dice.sample(CHARACTERS if chinese else SYLLABLES, 4))

    def prose(self, chinese=False):
        dice = random.Random(next(self._serial))

        def sentence():
            if chinese:
                return "".join(dice.choices(CHARACTERS, k=14)) + "。"
            return " ".join(dice.choices(FILLER, k=14)).capitalize() + "."

        def paragraph(length):
            return " ".join(sentence() for _ in range(length))

        steps = "\n".join(f"{n}. **{self.word(chinese)}** {paragraph(2)}" for n in range(1, 5))
        text = f"### Intuition\n{paragraph(4)}\n\n### Steps\n{steps}\n\n### Example\n"
        rest = "\n\n".join(paragraph(4) for _ in range(self.reply_tokens // 40))
        return clip(text + rest, self.reply_tokens)

    def items(self, skill, seen, chinese):
        listed = seen.schema["properties"]["items"]
        fields = listed["items"]["properties"]
        passages = re.findall(
            r"\[S\d+\] (?:\([^\n]*?\) )?(.*?)(?=\n\[S\d+\]|\n</source>)", seen.prompt, re.S
        )
        made = []
        for number in range(listed["minItems"]):
            item = getattr(self, skill)(chinese)
            if "topic" in fields:
                item["topic"] = fields["topic"]["enum"][number % len(fields["topic"]["enum"])]
            if "quote" in fields:
                passage = passages[number * len(passages) // listed["minItems"]]
                item["quote"] = max(sentences(passage), key=len)
            made.append(item)
        return made

    def quiz(self, chinese=False, **changes):
        subject, quality, answer, *wrong = (self.word(chinese) for _ in range(6))
        return {
            "kind": "choice",
            "concept": subject,
            "question": f"{subject}的{quality}是什么？"
            if chinese
            else f"Which {quality} has {subject}?",
            "rationale": f"Only {answer} fits.",
            "answer": answer,
            "distractors": [[text, f"{text} is unrelated."] for text in wrong],
            "hint": f"Think of {self.word(chinese)}.",
        } | changes

    def flashcards(self, chinese=False):
        front = f"{self.word(chinese)}？" if chinese else f"What is {self.word()}?"
        return {"kind": "basic", "front": front, "back": self.word(chinese)}

    def mindmap(self, chinese=False):
        child = {"label": self.word(chinese), "children": [self.word(chinese)]}
        return {"branch": self.word(chinese), "children": [child]}


def as_items(*items, **answer):
    return Answer(json.dumps({"items": items}, ensure_ascii=False), **answer)
