"""Reading what a caller sent: who is speaking, in which session, and what is new."""

import binascii
import mimetypes
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.checkpoints.threads import owner_of
from tutorgraph.context.working_set import Exchange
from tutorgraph.errors import ConflictError, InputError
from tutorgraph.graph.options import Options
from tutorgraph.graph.state import ASKED, State
from tutorgraph.store import browsing
from tutorgraph.store.database import Records
from tutorgraph.store.sessions import CHILD
from tutorgraph.text import fingerprint, storable

LONGEST_MESSAGE = 1_000_000
LONGEST_ID = 200
UNTHREADED = "unthreaded-"
"""Starts the name of a session that has no thread. Its replies carry that name."""


@dataclass(frozen=True, kw_only=True)
class Arrival:
    lease: Lease
    options: Options
    message: str
    message_id: str | None
    files: list[tuple[str, bytes]]
    history: list[Exchange]
    """Earlier messages that came along, and may or may not be on record."""
    instructions: str
    foreign: list[str]
    """Ids of messages in the checkpoint that are another learner's, or have been sent again."""

    @property
    def owner(self) -> str:
        return owner_of(self.lease.learner, self.lease.session)

    @property
    def attaches(self) -> bool:
        return bool(self.files or self.options.attached_ids or self.options.attached_text)


def read_arrival(state: State, runtime: Runtime[Any], config: RunnableConfig) -> Arrival:
    configurable = config.get("configurable", {})
    options = Options.read(runtime.context, configurable)
    if not state["messages"] or state["messages"][-1].type != "human":
        raise InputError("The last message must be the learner's.")
    *earlier, last = state["messages"]
    thread = str(configurable.get("thread_id") or _unthreaded(earlier))
    caller_id = get_caller_id(runtime, config)
    learner = checked_id("learner", caller_id or f"thread:{fingerprint(ascii(thread))[:24]}")
    session = checked_id("session", options.tutor_session or thread)
    if session.startswith(CHILD):
        raise InputError("That is a nested session: send the message to its parent.")

    seen = state.get("seen")
    known = set(seen["ids"]) if seen else set()
    stale = known if seen and seen["owner"] != owner_of(learner, session) else set()
    unseen = (m for m in earlier if m.id not in known)
    sent = {m.text for m in earlier if m.id not in known}
    replies = [m.text for m in earlier if m.id in known and m.type == "ai"]
    resent = known if replies and replies[-1] in sent else set()
    files = list(_files(last))
    message = _checked_message(last.text, may_be_empty=bool(files or options.attached_ids))
    instructions = (m.text for m in earlier if m.type == "system" and m.id not in stale)
    return Arrival(
        lease=Lease(learner, session, fingerprint(session, ascii(last.id), message)[:24]),
        options=options,
        message=message,
        message_id=last.id,
        files=files,
        history=_exchanges([m for m in unseen if ASKED not in m.response_metadata]),
        instructions=storable("\n".join(dict.fromkeys(instructions))),
        foreign=[m.id for m in earlier if m.id and m.id in stale | resent],
    )


def check_same_attachments(
    records: Records, session: str, turn_number: int, attached_ids: list[str]
) -> None:
    """A repeat with other attachments must not get the answer about the first ones."""
    [stored] = browsing.turns_between(records, session, turn_number, turn_number)
    stored_ids = (stored.request or {}).get("options", {}).get("attached_ids", [])
    if set(attached_ids) != set(stored_ids):
        raise ConflictError("That key was used with other attachments.")


def checked_id(what: str, given: str) -> str:
    if not 0 < len(given) <= LONGEST_ID or storable(given) != given:
        raise InputError(f"A {what} id is 1 to {LONGEST_ID} characters of valid text, without NUL.")
    return given


def get_caller_id(runtime: Runtime[Any], config: RunnableConfig) -> str | None:
    """Return the authenticated learner, or else the `learner_id` that the host names.

    Every server overwrites `langgraph_auth_user`. Aegra lets a client set `langgraph_auth_user_id`.
    """
    configurable = config.get("configurable", {})
    user = configurable.get("langgraph_auth_user")
    read = user.get if isinstance(user, Mapping) else partial(getattr, user)
    identity: str | None = read("identity", None) if read("is_authenticated", True) else None
    return identity or Options.read(runtime.context, configurable).learner_id


def _unthreaded(earlier: Sequence[AnyMessage]) -> str:
    named = (str(message.response_metadata.get("session", "")) for message in reversed(earlier))
    return next((name for name in named if name.startswith(UNTHREADED)), UNTHREADED + uuid4().hex)


def _checked_message(text: str, *, may_be_empty: bool) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"A message holds {LONGEST_MESSAGE:,} characters: add it as a document.")
    if not (message := storable(text).strip()) and not may_be_empty:
        raise InputError("The message is empty.")
    return message or "📎"


def _exchanges(messages: Sequence[AnyMessage]) -> list[Exchange]:
    pairs: list[list[str]] = []
    for message in messages:
        if message.type in ("human", "ai") and (text := storable(message.text).strip()):
            if message.type == "human" or not pairs or pairs[-1][1]:
                pairs.append(["", ""])
            pairs[-1][message.type == "ai"] = text
    return [Exchange(number, *pair) for number, pair in enumerate(pairs, 1)]


def _files(message: AnyMessage) -> Iterator[tuple[str, bytes]]:
    """Pictures and files that are in the message itself. A link is never fetched."""
    blocks: Sequence[Any] = [] if isinstance(message.content, str) else message.content_blocks
    for block in (block for block in blocks if block["type"] in ("image", "file")):
        suffix = mimetypes.guess_extension(block.get("mime_type") or "") or ""
        name = block.get("filename") or block.get("extras", {}).get("filename")
        try:
            yield name or f"{block['type']}{suffix}", b64decode(block["base64"])
        except KeyError, binascii.Error:
            raise InputError("An attachment must be in the message, as base64.") from None
