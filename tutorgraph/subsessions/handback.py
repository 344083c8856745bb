"""Closing a child: its files become the learner's documents, and its parent gets a digest."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from tutorgraph.context.digests import extract_digest, plain
from tutorgraph.context.tokens import clip, count_tokens
from tutorgraph.context.working_set import Exchange
from tutorgraph.errors import TutorError
from tutorgraph.library import documents
from tutorgraph.library.readers import SUFFIXES
from tutorgraph.material import Material
from tutorgraph.prompts import say
from tutorgraph.store import sessions, subsession_inputs, subsessions, transcript
from tutorgraph.store.subsession_inputs import Input
from tutorgraph.store.subsessions import Result, Subsession
from tutorgraph.study.focus import Focus
from tutorgraph.subsessions import worktree
from tutorgraph.subsessions.child import Child
from tutorgraph.subsessions.workspace import File
from tutorgraph.text import Language, storable

_MOST_DOCUMENTS = 20
_LARGEST_DOCUMENT = 5 * 2**20
_NAMED_IN_TOPIC = 3
_MOST_ANSWERS = 12
_DIGEST_TOKENS = 1200
_QUESTION_TOKENS = 60
_CHANGE_TOKENS = 400


def hand_back(child: Child, row: Subsession) -> None:
    """Every step can be repeated, so a crash on the way only puts the end off."""
    store, language, digest_over = child.store, row.language, child.settings.digest_over
    with store.write(child.learner) as records:
        subsession_inputs.claim(records, row.id)
        unsent = f"*{say(language, 'subsession.unsent')}*"
        subsession_inputs.finish(records, row.id, unsent, digest_over, completed=False)
        inputs = subsession_inputs.listed(records, row.id)
    changes = _changes(child, row) if row.mode == "evolution" else ""
    files = child.workspace.files()
    added = list(filter(None, (_as_document(child, file) for file in files[:_MOST_DOCUMENTS])))
    # A topic that names documents brings them along as sources.
    names = ", ".join(document.title for document in added[:_NAMED_IN_TOPIC])
    opening = say(language, "subsession.expired" if row.order == "expire" else "subsession.closed")
    parts = [opening, *_answers(inputs), changes, _listing(files, language)]
    result = Result(
        digest="\n\n".join(filter(None, parts)),
        topic=f"{row.title} ({names})" if names else row.title,
        files=[file.path for file in files],
        documents=list(dict.fromkeys(document.id for document in added)),
    )
    with store.write(child.learner) as records:
        subsessions.amend(records, row.id, state="closed", order=None, briefing="", result=result)
        if row.order == "expire":  # no turn of the parent's is waiting to record it
            parent = sessions.get(records, row.parent)
            told = [Exchange(0, "/exit", result.digest)]
            transcript.import_history(records, parent, told, digest_over)
            focus = focus_on(parent.focus, result)
            sessions.amend(records, parent.id, focus=focus, active=parent.active)


def focus_on(focus: Focus, result: Result) -> Focus:
    """So that "quiz me" and "this file" now mean what the child worked on."""
    return focus.but(
        topic=result.topic or focus.topic, documents=result.documents or focus.documents
    )


def _answers(inputs: list[Input]) -> list[str]:
    """Each answer under its questions. Short ones stay whole, and leave their room to the rest."""
    batches: list[list[Input]] = [[]]
    for one in inputs:
        batches[-1].append(one)
        if one.answer:
            batches.append([])
    batches = [batch for batch in batches if batch][-_MOST_ANSWERS:]
    told, room = {}, _DIGEST_TOKENS
    for done, batch in enumerate(sorted(batches, key=lambda batch: len(batch[-1].answer))):
        answer, share = batch[-1].answer, room // (len(batches) - done)
        answer = answer.strip() if count_tokens(answer) <= share else extract_digest(answer, share)
        room -= count_tokens(answer)
        asked = (f"> {clip(plain(one.text[:2000]), _QUESTION_TOKENS)}" for one in batch)
        told[batch[-1].number] = "\n>\n".join(asked) + f"\n\n{answer}"
    return [told[number] for number in sorted(told)]


def _changes(child: Child, row: Subsession) -> str:
    try:
        tree = worktree.find(child.workspace)
        changed = tree and worktree.conclude(child.workspace, tree, row.title or row.id)
    except (TutorError, OSError) as error:
        return say(row.language, "subsession.no_diff", cause=error, folder=child.workspace.work)
    if not tree or not changed:
        return say(row.language, "subsession.unchanged")
    lead = say(row.language, "subsession.changed", branch=tree.branch)
    return f"{lead}\n\n{_fenced(clip(storable(changed), _CHANGE_TOKENS))}"


def _listing(files: list[File], language: Language) -> str:
    shown = (re.sub(r"[`\s]", " ", file.path) for file in files[:_MOST_DOCUMENTS])
    lines = [f"- `{path}`" for path in shown]
    if len(files) > _MOST_DOCUMENTS:
        lines.append("- …")
    return "\n".join([say(language, "subsession.files"), *lines]) if files else ""


def _as_document(child: Child, file: File) -> Material | None:
    """None for a file that has no text to study. It can still be downloaded."""
    with suppress(TutorError, UnicodeDecodeError):
        with child.workspace.open(file.path) as opened:
            content = opened.read(_LARGEST_DOCUMENT + 1)
        if len(content) > _LARGEST_DOCUMENT or not content.strip():
            return None
        store, learner, path = child.store, child.learner, PurePosixPath(file.path)
        if path.suffix.lower() in SUFFIXES:
            return documents.add_file(store, learner, path.name, content).document
        if b"\0" not in content:
            code = _fenced(content.decode())  # or its comments would be read as headings
            return documents.add_text(store, learner, code, name=path.name).document
    return None


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.rstrip()}\n{fence}"
