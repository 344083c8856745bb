"""Notes: a page to revise from."""

from tutorgraph.context.digests import extract_digest, format_fields, key_terms, sections
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.skill import Skill
from tutorgraph.study.triggers import Triggers


class Notes(Skill):
    name = "notes"
    title = ("Notes", "笔记")
    triggers = Triggers(
        nouns="(?:study |revision |summary |review |cornell )?notes|cheat sheet|study guide"
        "|(?:revision|summary|review) sheet"
        "|(?:学习|复习|重点|总结|知识点)?笔记|复习提纲|知识点总结",
    )
    needs = ("explain",)

    def digest(self, artifact: Artifact, limit: int) -> str:
        headings = [heading for heading, _ in sections(artifact.text)[1:] if heading]
        outline = {"covers": headings, "concepts": key_terms(artifact.text)}
        return format_fields(outline, limit) or extract_digest(artifact.text, limit)


SKILL = Notes()
