"""The few sentences of the sources that a small model answers from."""

from dataclasses import replace

from tutorgraph.context.excerpts import FOLLOW_UP_TOKENS, QUESTION_TOKENS, Query, select_excerpts
from tutorgraph.context.packer import Context
from tutorgraph.graph.state import State
from tutorgraph.library.outline import is_for_study
from tutorgraph.material import Passage
from tutorgraph.nodes.speaking import emitter
from tutorgraph.services import Services
from tutorgraph.study.messages import signals


def gather_excerpts(context: Context, query: str, state: State, services: Services) -> Context:
    """For a small model, reduce the sources to the sentences on `query`, and show the best."""
    named = state["intent"].named
    covers_whole_range = context.whole or (named and not named.subject)
    if not (state["thinking"]["small"] and context.sources) or covers_whole_range:
        return context
    excerpts = _select_excerpts(context.sources, query, state, services)
    _show_best_passage(excerpts[0], state)
    return replace(context, sources=excerpts)


def _select_excerpts(
    passages: list[Passage], query: str, state: State, services: Services
) -> list[Passage]:
    turn, intent = state["turn"], state["intent"]
    passages = list(filter(is_for_study, passages)) or passages  # a reference matches any topic
    texts = [query]
    lacks_subject = signals.leans_on_the_last_turn(turn.message) or not signals.subjects(
        turn.message
    )
    if intent.follow_up and lacks_subject and turn.working.last:
        texts.append(f"{signals.ends(turn.working.last.message)} {turn.message}")
    queries = [
        Query(text, services.search.compare_sentences(turn.learner, text, passages))
        for text in map(signals.ends, texts)
    ]
    token_budget = FOLLOW_UP_TOKENS if intent.follow_up else QUESTION_TOKENS
    documents = list(intent.named.passages) or turn.options.recall_documents
    if len(documents) < 2 or not (signals.compares(turn.message) or turn.options.task_type):
        return select_excerpts(passages, queries, token_budget)
    by_document: dict[str, list[Passage]] = {}  # a comparison needs sentences from each
    for passage in passages:
        by_document.setdefault(passage.material, []).append(passage)
    return [
        excerpt
        for group in by_document.values()
        for excerpt in select_excerpts(group, queries, token_budget // len(by_document))
    ]


def _show_best_passage(excerpt: Passage, state: State) -> None:
    """Not while it could reveal a quiz answer, or before a reply to a learner in distress."""
    has_cue = any(line.section == "cues" for line in state["coaching"])
    if not (has_cue or state["focus"].quiz_at_hand(state["turn"].number)):
        emitter()(
            {
                "type": "passage",
                "document": excerpt.title,
                "document_id": excerpt.material,
                "passage": excerpt.number,
                "place": excerpt.place,
                "text": excerpt.text,
            }
        )
