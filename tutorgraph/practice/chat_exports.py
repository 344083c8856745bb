"""Store a file that was exported in chat, until its learner's next deletion removes it."""

from collections.abc import Callable
from uuid import uuid4

from tutorgraph.practice.exporting import File
from tutorgraph.store.blobs import Blobs, learner_prefix


def store_chat_export(
    blobs: Blobs, learner: str, build_file: Callable[[], File]
) -> tuple[str, str]:
    """Return the file's name and blob key. It is built again if a deletion overlapped it."""
    prefix = f"{learner_prefix(learner)}exports/"
    marker_key = f"{prefix}{uuid4().hex}.draft"  # a deletion removes it with the other exports
    try:
        while True:
            blobs.put(marker_key, b"", derived=True)
            file = build_file()
            blobs.put(prefix + file.name, file.content)
            if marker_key in blobs.under(prefix):
                return file.name, prefix + file.name
            blobs.delete(prefix + file.name)
    finally:
        blobs.delete(marker_key)
