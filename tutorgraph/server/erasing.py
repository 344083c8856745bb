"""Deleting all that is kept of a learner."""

import shutil

from tutorgraph.graph.conversation import Conversations
from tutorgraph.nodes.subsession import delete_subsessions
from tutorgraph.store import sessions, subsessions
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.deletion import delete_learner_data


def erase_learner(conversations: Conversations, learner: str, *, keep_account: bool = True) -> None:
    """Their agents, checkpoints, rows, blobs and index. With `keep_account`, their tokens stay."""
    services, store = conversations.services, conversations.services.store
    with store.read(learner) as records:
        session_ids = [session.id for session in sessions.newest(records)]
        children = subsessions.list_all(records)
    for child in children:
        delete_subsessions(services, learner, child.id)
    shutil.rmtree(store.workspace_directory / learner_prefix(learner), ignore_errors=True)
    services.drop_checkpoints(learner, session_ids)
    delete_learner_data(store, learner, keep_account=keep_account)
    if keep_account:
        services.search.rebuild(learner)
