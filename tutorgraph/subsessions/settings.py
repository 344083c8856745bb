"""What an owner can set about the coding agent, and who may use it."""

import os
import shlex
import shutil
from datetime import timedelta
from pathlib import Path

from pydantic import Field

from tutorgraph.env_file import EnvFile
from tutorgraph.errors import InputError
from tutorgraph.prompts import say
from tutorgraph.settings import Folder, Settings
from tutorgraph.store.database import OWNER
from tutorgraph.store.subsessions import Mode
from tutorgraph.text import Language

PRESETS = {"claude": "claude-agent-acp", "gemini": "gemini --acp", "kimi": "kimi acp"}


class AgentSettings(Settings):
    agent_env: str = "PATH,HOME,USER,LANG"
    """The names of all the variables that the agent gets, with commas between them."""
    agent_learners: str = ""
    """Those beside the owner who may use geek mode, with commas between them."""
    agent_repository: Folder | None = None
    """What evolution mode works on."""
    agent_limit: int = Field(4, ge=1)
    agent_idle_seconds: float = Field(1800, gt=0, le=1e8)
    agent_silence_seconds: float = Field(600, gt=0, le=1e8)
    agent_permission_seconds: float = Field(300, gt=0, le=1e8)

    @property
    def idle(self) -> timedelta:
        return timedelta(seconds=self.agent_idle_seconds)

    def modes(self, learner: str) -> list[Mode]:
        if learner != OWNER:
            return ["geek"] if learner in _names(self.agent_learners) else []
        return ["geek", "evolution"] if self.agent_repository else ["geek"]

    def admit(self, learner: str, mode: Mode, language: Language) -> None:
        if mode not in self.modes(learner):
            cause = "no_repository" if learner == OWNER else "not_granted"
            raise InputError(say(language, f"subsession.{cause}"))

    def command(self) -> list[str]:
        """With the program's whole path, since the agent starts in another folder."""
        if os.name != "posix":
            raise InputError(
                "A coding agent needs Linux or macOS: on Windows, run the tutor in WSL."
            )
        given = (self.agent or "").strip()
        try:
            program, *arguments = shlex.split(PRESETS.get(given.lower(), given))
        except ValueError:
            raise InputError("TUTOR_AGENT is not a command line: check its quotes.") from None
        if (found := shutil.which(os.path.expanduser(program))) is None:  # noqa: PTH111
            raise InputError(f"TUTOR_AGENT runs {program}, which is not installed or not on PATH.")
        return [str(Path(found).absolute()), *arguments]

    def environment(self) -> dict[str, str]:
        names = _names(self.agent_env)
        inherited = {name: os.environ[name] for name in names if name in os.environ}
        key_names = [name for name in names if name.endswith("_KEY")]
        return EnvFile.read().select(set(names) - inherited.keys(), key_names) | inherited


def _names(listed: str) -> list[str]:
    return [name for part in listed.split(",") if (name := part.strip())]
