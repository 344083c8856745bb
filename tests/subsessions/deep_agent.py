"""Starts deepagents-acp, in its own environment, on the model that OPENAI_BASE_URL names."""

import asyncio

from acp import run_agent
from deepagents import create_deep_agent
from deepagents.backends import FilesystemBackend
from deepagents_acp.server import AgentServerACP
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import MemorySaver


def build(session):
    return create_deep_agent(
        model=ChatOpenAI(model="coder", use_responses_api=False),
        backend=FilesystemBackend(root_dir=session.cwd, virtual_mode=True),
        interrupt_on={"write_file": True},
        checkpointer=MemorySaver(),
    )


if __name__ == "__main__":
    asyncio.run(run_agent(AgentServerACP(agent=build)))
