"""The learner's documents."""

from dataclasses import replace

from tutorgraph.context.history import History
from tutorgraph.context.packer import Context, Line
from tutorgraph.context.tokens import count_tokens
from tutorgraph.graph.state import State
from tutorgraph.library import sources
from tutorgraph.library.outline import is_for_study
from tutorgraph.library.search import Filter
from tutorgraph.library.sources import Named
from tutorgraph.material import Passage
from tutorgraph.nodes.speaking import notify_once
from tutorgraph.prompts import render, say
from tutorgraph.services import Services
from tutorgraph.store import artifacts, materials
from tutorgraph.study.messages import signals
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills

_FOLLOW_UP_HITS = 4
_ANTECEDENT_HITS = 6
_MAX_FOLLOW_UP_PASSAGES = 14
_PASSAGES_PER_ITEM = 2
_FRAMING = 0.85
"""The share of a budget that is left for text, once passages have their labels."""


def gather_sources(context: Context, state: State, services: Services) -> Context:
    turn, intent = state["turn"], state["intent"]
    if intent.named:
        passages, whole = _from_named(context, state, services)
        return replace(context, sources=passages, whole=whole)
    if intent.pasted_in or signals.is_small_talk(turn.message):
        return context
    # A small model answers from any passage that it is given, even about the learner's own problem.
    if state["thinking"].get("small") and _continues_problem(context.history, state):
        return context
    with services.store.read(turn.learner) as records:
        if not materials.exist(records, "document"):
            return context
    passages = _retrieved(state, services)
    if reason := services.search.keywords_only(turn.learner):
        notify_once(services, say(turn.language, "chat.keywords_only", reason=reason))
    aside = (
        signals.asks_calculation(turn.message)
        or intent.reference
        or intent.follow_up
        or signals.looks_back(turn.message)
    )
    asks = intent.plan or (signals.is_question(turn.message) and not aside)
    if passages or not (asks or signals.names_material(turn.message)):
        return replace(context, sources=passages)
    cue = Line("cues", render("not_in_material"))
    return replace(context, required=[*context.required, cue], uncovered=True)


def _continues_problem(history: History, state: State) -> bool:
    """True for a follow-up while the topic is still that of a pinned calculation."""
    if not state["intent"].follow_up or signals.names_material(state["turn"].message):
        return False
    messages = {entry.message.index: entry.message for entry in history.entries}
    return any(
        signals.asks_calculation(messages[index].text)
        and messages[index + 1].topic == (state["focus"].topic or "")
        for index in history.pinned
        if index + 1 in messages
    )


def source_room(state: State, services: Services) -> int:
    """The most that sources can take of this model's window."""
    return int(services.limits(state["effort"].role).room * _FRAMING * 0.6)


def _from_named(context: Context, state: State, services: Services) -> tuple[list[Passage], bool]:
    turn, named = state["turn"], state["intent"].named
    limits = services.limits(state["effort"].role)
    every = sources.read_named(services.search, turn.learner, named)
    limit = sources.whole_limit(limits.window, context.history.tokens, count_tokens(turn.message))
    items = sum(
        skill.count(task)
        for task in state["intent"].plan
        if isinstance(skill := skills()[task.skill], ItemSkill) and skill.has_keys
    )
    fits = sum(passage.tokens for passage in every) < limit and not turn.options.force_recall
    if fits and not items:
        return every, True
    if named.subject:
        found = sources.retrieve_within(services.search, turn.learner, [named.subject], named)
        if found:
            return found, False
    matter = sources.study_matter(every)
    if not items and signals.wants_summary(turn.message) and not turn.options.force_recall:
        return matter, True
    budget = min(int(limits.source_budget * _FRAMING), source_room(state, services))
    count = items * _PASSAGES_PER_ITEM or len(matter)
    return sources.spread(matter, count, budget, _asked_about(state, services)), False


def _retrieved(state: State, services: Services) -> list[Passage]:
    turn, intent, focus = state["turn"], state["intent"], state["focus"]
    options, message = turn.options, signals.ends(turn.message)
    where = Filter(
        kinds=["document"],
        collections=options.recall_collections,
        materials=options.recall_documents,
    )

    def find(*queries: str) -> list[Passage]:
        asks = not intent.plan and not signals.is_brief_follow_up(message)
        return sources.retrieve(services.search, turn.learner, queries, where, question=asks)

    if intent.plan:
        topics = dict.fromkeys(t for task in intent.plan for t in task.mixes or [task.topic])
        asked = _asked_about(state, services)
        found = [one for one in sources.in_turn(map(find, topics)) if is_for_study(one)]
        return sorted(found, key=lambda passage: (passage.material, passage.number) in asked)
    if len(options.recall_documents) > 1 and (signals.compares(message) or options.task_type):
        each = Named({document: [] for document in options.recall_documents})
        return sources.retrieve_within(services.search, turn.learner, [message], each)
    found = find(message) if any(not term.isdigit() for term in signals.subjects(message)) else []
    has_pronoun = intent.follow_up and signals.leans_on_the_last_turn(message)
    if (has_pronoun or signals.is_brief_follow_up(message)) and turn.working.last:
        # The words of "Who first studied it?" match anywhere, so the antecedent is searched too.
        last_message = signals.ends(turn.working.last.message)
        antecedent = f"{focus.topic or ''} {last_message}"
        on_subject = find(focus.topic or last_message)
        groups = (find(f"{antecedent} {message}"), on_subject[:_ANTECEDENT_HITS], found)
        found = sources.in_turn(groups)[:_MAX_FOLLOW_UP_PASSAGES]
    if not found and focus.documents and (intent.follow_up or signals.names_material(message)):
        at_hand = Named({document: [] for document in focus.documents})
        found = sources.retrieve_within(services.search, turn.learner, [message], at_hand)
        return found[:_FOLLOW_UP_HITS]
    return found


def _asked_about(state: State, services: Services) -> set[tuple[str, int]]:
    with services.store.read(state["turn"].learner) as records:
        sets = [a for task in state["intent"].plan for a in artifacts.newest(records, task.skill)]
    supports = (item.get("support") for artifact in sets for item in artifact.items)
    return {(support["document"], support["passage"]) for support in supports if support}
