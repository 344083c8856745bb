from tests.chat import chat, open_chat, tutor  # noqa: F401
