"""The official client speaks the newest protocol, and most agents an older one."""

import asyncio
import json
import socket

import pytest

from tutorgraph.tools.mcp import serve
from tutorgraph.tools.retrieval import Reach


@pytest.mark.parametrize("version", ["2024-11-05", "2025-06-18", "2025-11-25"])
def test_an_older_client_can_search(owner, version):
    owner("Explain osmosis")
    reach = Reach(owner.chat.services, owner.name)

    async def converse():
        ours, theirs = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]
        serving = asyncio.create_task(serve(reach, owner.chat.session, *theirs))
        reader, writer = ours

        def send(**message):
            writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

        async def ask(method, **params):
            send(id=method, method=method, params=params)
            return json.loads(await reader.readline())["result"]

        client = {"name": "agent", "version": "1"}
        agreed = await ask(
            "initialize", protocolVersion=version, capabilities={}, clientInfo=client
        )
        send(method="notifications/initialized")
        listed = await ask("tools/list")
        found = await ask("tools/call", name="search_artifacts", arguments={"query": "osmosis"})
        writer.close()
        await serving
        return agreed, listed, found

    agreed, listed, found = asyncio.run(converse())
    assert (agreed["protocolVersion"], "tools" in agreed["capabilities"]) == (version, True)
    assert {tool["inputSchema"]["type"] for tool in listed["tools"]} == {"object"}
    assert "osmosis" in found["content"][0]["text"].lower()
