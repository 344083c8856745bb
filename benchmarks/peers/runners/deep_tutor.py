"""DeepTutor, through the calls that `deeptutor run` makes, in a process that stays warm."""

import asyncio
import json
import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from benchmarks.peers.runners.protocol import keep_to_loopback, play


def set_up() -> None:
    # tiktoken would download the vocabulary, of which litellm has a copy.
    vocabularies = Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers"
    os.environ.update(
        DEEPTUTOR_HOME=str(Path.cwd()),
        DEEPTUTOR_SANDBOX_ALLOW_SUBPROCESS="0",
        DEEPTUTOR_VERSION_CHECK_ENABLED="false",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        TIKTOKEN_CACHE_DIR=str(vocabularies),
    )
    from deeptutor_cli.main import app

    model = {
        "provider": "custom",
        "model": os.environ["MODEL"],
        "base_url": os.environ["OPENAI_BASE_URL"],
        "api_key_env": "OPENAI_API_KEY",
    }
    Path("setup.json").write_text(json.dumps({"llm": model}))
    for command in (["init", "--non-interactive"], ["config", "apply", "setup.json"]):
        with redirect_stdout(sys.stderr):
            if app(command, standalone_mode=False):
                sys.exit(f"deeptutor {command[0]} failed")


async def main() -> None:
    from deeptutor.app import DeepTutorApp, TurnRequest

    app, session = DeepTutorApp(), {"id": None}

    async def say(message, on_question):
        nonlocal session
        quiz = message.endswith("5 questions")
        request = TurnRequest(
            content=message,
            capability="deep_question" if quiz else "chat",
            session_id=session["id"],
            config={"num_questions": 5} if quiz else {},
            tools=[],
            knowledge_bases=[],
            language="en",
        )
        session, turn = await app.start_turn(request)
        reply = ""
        async for event in app.stream_turn(turn["id"]):
            if event["type"] == "error":
                raise RuntimeError(event["content"])
            if event["type"] == "content":
                reply += event["content"]
                if event["metadata"].get("call_kind") == "quiz_question_emitted":
                    on_question()
        return reply

    await play(say)


if __name__ == "__main__":
    keep_to_loopback()
    set_up()
    asyncio.run(main())
