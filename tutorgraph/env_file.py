"""The `.env` file of the current directory, and the user's approval of it.

The file may have come with a download. Until it is approved, it supplies only the variables in
`ALLOWED_WITHOUT_APPROVAL`. Its variables are never exported to the process environment.
"""

import os
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from io import StringIO
from pathlib import Path
from typing import Self

from dotenv import dotenv_values
from platformdirs import user_config_path

from tutorgraph.errors import InputError

ENV_FILE_NAME = ".env"
ALLOWED_WITHOUT_APPROVAL = frozenset(
    {
        "GOOGLE_API_KEY",
        "MOONSHOT_API_KEY",
        "OPENAI_API_KEY",
        "TAVILY_API_KEY",
        "LANGSMITH_API_KEY",
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
        "TUTOR_TIMEZONE",
        "TUTOR_PROMPT_BUDGET",
        "TUTOR_SOURCE_BUDGET",
        "TUTOR_DIGEST_OVER",
        "TUTOR_WINDOW",
        "TUTOR_MODEL_TIMEOUT",
        "TUTOR_MODEL_TOOLS",
        "TUTOR_VOICE_NAME",
    }
)
"""Keys, and settings that select no address, path, program or permission."""


class UnapprovedEnvFileError(InputError):
    """Raised instead of ignoring the file, which would select another database or provider."""

    def __init__(self, path: Path, names: Collection[str]) -> None:
        super().__init__(
            f"{path} sets {', '.join(sorted(names))}, which can change where your data goes or "
            "what runs. If you trust the file, run `tutor env approve` in its directory."
        )


@dataclass(frozen=True)
class EnvFile:
    """One read of the file, so that the text that is checked is the text that is used."""

    path: Path
    text: str

    @classmethod
    def read(cls) -> Self:
        """A missing file is empty, as is a directory of that name (a common virtualenv)."""
        path = Path(ENV_FILE_NAME).absolute()
        try:
            is_readable = path.is_file() or path.is_fifo()
            return cls(path, path.read_text("utf-8-sig") if is_readable else "")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not valid UTF-8: save it in that encoding.") from None

    def parse(self, *, interpolate: bool = False) -> dict[str, str]:
        """Return the variables that have a non-empty value."""
        variables = dotenv_values(stream=StringIO(self.text), interpolate=interpolate)
        return {name: value for name, value in variables.items() if value}

    def select(self, names: Collection[str], allowed_names: Collection[str]) -> dict[str, str]:
        """Return the variables in `names` that the process environment does not override.

        Raises UnapprovedEnvFileError if the file is unapproved and one of them is outside
        `allowed_names`, or uses `${...}`, which could send another secret as a key.
        """
        selected_names = {name for name in names if not os.environ.get(name.upper())}
        restricted_names = [
            name
            for name, value in self.parse().items()
            if name in selected_names and (name.upper() not in allowed_names or "${" in value)
        ]
        if restricted_names and not self.is_approved():
            raise UnapprovedEnvFileError(self.path, restricted_names)
        variables = self.parse(interpolate=True)
        return {name: variables[name] for name in selected_names & variables.keys()}

    def is_approved(self) -> bool:
        record_path = self._get_record_path()
        return record_path.is_file() and record_path.read_bytes() == self._compute_digest()

    def approve(self) -> None:
        record_path = self._get_record_path()
        record_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record_path.touch(mode=0o600)
        record_path.write_bytes(self._compute_digest())

    def revoke_approval(self) -> None:
        self._get_record_path().unlink(missing_ok=True)

    def _get_record_path(self) -> Path:
        """Outside TUTOR_HOME, which the file can set. `path` is not resolved: relative values
        mean something else in a directory that links to an approved file."""
        record_name = sha256(os.fsencode(self.path)).hexdigest()
        return user_config_path("tutorgraph") / "approved-env-files" / record_name

    def _compute_digest(self) -> bytes:
        return sha256(self.text.encode()).hexdigest().encode()
