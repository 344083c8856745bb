"""What an owner can set about voice, and what a call cannot do without."""

from pydantic import Field

from tutorgraph.errors import TutorError
from tutorgraph.models.catalog import Account, Choice, find_account
from tutorgraph.prompts import say
from tutorgraph.settings import Settings
from tutorgraph.text import Language


class VoiceSettings(Settings):
    voice_model: str = "gemini-3.8-live"
    voice_name: str | None = None
    """One of Gemini's voices, such as Kore."""
    voice_minutes: float = Field(120, gt=0)
    """The longest call."""
    voice_idle_minutes: float = Field(10, gt=0)
    """An open microphone is paid for, so a call ends once the learner has been silent this long."""

    def account(self, language: Language) -> Account:
        if self.google_api_key is None:
            raise TutorError(say(language, "voice.needs_key"))
        return find_account(Choice("gemini", self.voice_model, "TUTOR_VOICE_MODEL"), self)
