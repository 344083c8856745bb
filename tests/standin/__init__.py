"""A loopback server that speaks the wire protocols of OpenAI, Kimi and Gemini."""

from tests.standin.script import Answer, Call, Message, Seen
from tests.standin.server import StandIn

__all__ = ["Answer", "Call", "Message", "Seen", "StandIn"]
