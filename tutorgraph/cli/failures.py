"""Failures that are not bugs, each as one line and an exit code."""

from typing import NamedTuple

from tutorgraph.errors import InputError, NotFoundError, TutorError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class Failure(NamedTuple):
    line: str
    code: int = FAILED


def explained(error: Exception) -> Failure | None:
    """None for a bug, which deserves its traceback."""
    if isinstance(error, InputError | NotFoundError):
        return Failure(str(error), BAD_INPUT)
    if isinstance(error, TutorError):
        return Failure(str(error))
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return Failure(f"{where}{error.strerror or error}.")
    return None
