"""Remove a retracted fact from the messages in the graph's state, which a checkpoint stores."""

from collections.abc import Sequence

from langchain_core.messages import AnyMessage

from tutorgraph.library.memories.late_text import redact_texts
from tutorgraph.store.database import Store


def redact_messages(store: Store, learner: str, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """Return the messages that change. Their ids stay, so they replace the originals."""
    with store.read(learner) as records:
        texts = redact_texts(records, [message.text for message in messages])
    return [
        message.model_copy(update={"content": text})
        for message, text in zip(messages, texts, strict=True)
        if text != message.text
    ]
