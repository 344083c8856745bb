"""Errors whose message is one line that a learner can act on."""


class TutorError(Exception):
    """Something failed. The message says what, and what to do about it."""


class InputError(TutorError, ValueError):
    """What was given cannot be used: a message, a file, a setting or an argument."""


class ConflictError(InputError):
    """An idempotency key or message id was used before, with different content."""


class NotFoundError(TutorError, LookupError):
    """The learner has no such session, artifact, document or card."""
