"""Which checkpoints are whose."""

from tutorgraph.text import fingerprint


def thread_of(learner: str, session: str) -> str:
    """The thread on which our own doors run a session. A host names its threads itself."""
    return fingerprint(ascii(learner), ascii(session))[:32]


def owner_of(learner: str, session: str) -> str:
    """The mark that a session leaves in the state of whatever thread it runs on."""
    return fingerprint(learner, session)[:16]
