"""LangChain's `create_agent` and `deepagents`, with our three tools and a SQLite checkpointer."""

import argparse
import json
import os
import socket

import uvloop
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, wrap_model_call
from langchain_core.messages import trim_messages
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from benchmarks.peers.runners.protocol import keep_to_loopback, play

INSTRUCTIONS = "You are a study tutor. Explain clearly, set quizzes, and mark the answers."


def build(options: argparse.Namespace, saver: AsyncSqliteSaver):
    model = ChatOpenAI(model=os.environ["MODEL"], use_responses_api=False, stream_usage=True)
    tools = [
        StructuredTool(
            name=tool["name"],
            description=tool["description"],
            args_schema=tool["parameters"],
            func=lambda **_: "Nothing matches.",
        )
        for tool in json.loads(os.environ["TOOLS"])
    ]
    shared = {"tools": tools, "system_prompt": INSTRUCTIONS, "checkpointer": saver}
    if options.deep:
        from deepagents import create_deep_agent

        return create_deep_agent(model, **shared)

    @wrap_model_call
    async def trim(request, handler):
        kept = trim_messages(
            request.messages,
            max_tokens=options.trim_to,
            token_counter=count_tokens_approximately,
            start_on="human",
        )
        return await handler(request.override(messages=kept))

    if options.trim_to:
        return create_agent(model, middleware=[trim], **shared)
    summarising = SummarizationMiddleware(model, trigger=("tokens", options.summarise_at))
    return create_agent(model, middleware=[summarising], **shared)


async def reply(agent, message: str, session: str, *, stream: bool = False) -> str:
    turn = {"messages": [("user", message)]}, {"configurable": {"thread_id": session}}
    if stream:
        chunks = agent.astream(*turn, durability="exit", stream_mode="messages")
        return "".join([chunk.text async for chunk, _ in chunks])
    return (await agent.ainvoke(*turn, durability="exit"))["messages"][-1].text


async def serve(agent) -> None:
    import uvicorn
    from fastapi import FastAPI

    app = FastAPI()

    @app.post("/api/turns")
    async def run_turn(asked: dict[str, str]) -> dict[str, str]:
        return {"reply": await reply(agent, asked["message"], asked["session"])}

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


async def main(options: argparse.Namespace) -> None:
    async with AsyncSqliteSaver.from_conn_string("checkpoints.db") as saver:
        agent = build(options, saver)
        if options.serve:
            await serve(agent)
        else:
            await play(lambda message, _: reply(agent, message, "s", stream=options.stream))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for switch in ("--deep", "--stream", "--serve"):
        parser.add_argument(switch, action="store_true")
    for tokens in ("--trim-to", "--summarise-at"):
        parser.add_argument(tokens, type=int)
    keep_to_loopback()
    uvloop.run(main(parser.parse_args()))
