"""Explain: intuition, steps and examples, streamed as they are written."""

import re

from tutorgraph.context.digests import format_fields, key_terms, sections, split_sentences
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.skill import Skill
from tutorgraph.study.triggers import Triggers
from tutorgraph.text import rule

_EXAMPLE = rule(r"example|例", re.IGNORECASE)
_NEXT = rule(r"next|下一步|接下[来來]", re.IGNORECASE)


class Explain(Skill):
    name = "explain"
    title = ("Explanation", "讲解")
    triggers = Triggers(
        nouns="explanations?|explainer|(?:mini )?lesson|crash course|讲解|解释",
        everyday="lesson|解释",
        verbs="explain|(?<=mind )(?:explaining|teaching me)|explian|expalin"
        "|explane|teach me|tell me (?:all )?about|walk me through"
        "|talk me through|help me (?:to )?understand|break down|eli5"
        "|(?:want to|wanna|like to) (?:learn about|understand)"
        "|讲一?讲|讲解|解释解释|解释|讲一?下|(?<=给我)讲(?![个了过得的])"
        "|讲清楚|说一?说(?![你看])|教教我|教我|介绍|科普"
        "|(?:说明|阐述|解说)一?下|(?<=我想)了解|(?<=帮我)理解",
        place_in_pack=1,
    )

    def digest(self, artifact: Artifact, limit: int) -> str:
        """A concept snapshot, read off the structure that the prompt asks for."""
        parts = sections(artifact.text)

        def find_lead(heading: re.Pattern[str]) -> list[str]:
            return _get_lead(next((body for title, body in parts if heading.search(title)), ""))

        snapshot = {
            "concepts": key_terms(artifact.text),
            "model": _get_lead(artifact.text),
            "confused": artifact.log.get("confusions", [])[::-1],
            "example": find_lead(_EXAMPLE),
            "next": find_lead(_NEXT),
        }
        return format_fields(snapshot, limit)


def _get_lead(text: str) -> list[str]:
    return split_sentences(text)[:1]


SKILL = Explain()
