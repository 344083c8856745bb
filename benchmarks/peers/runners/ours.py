"""tutorgraph, through the call that the terminal and the server make, on the peers' loop."""

import threading
from contextlib import closing

import uvloop

from benchmarks.peers.runners.protocol import play
from tutorgraph.graph.conversation import Conversations
from tutorgraph.services import Services
from tutorgraph.settings import load_settings


async def main(services: Services) -> None:
    conversations = Conversations(services)

    async def say(message, on_question):
        def watch(event):
            if event["type"] == "item":
                on_question()

        output = await conversations.reply(message, "s", emit=watch)
        if output["error"]:
            raise RuntimeError(output["error"])
        return output["messages"][-1].text

    def rest():
        services.upkeep.settle()
        for thread in threading.enumerate():
            if thread.name == "upkeep":
                thread.join()

    await play(say, rest)


if __name__ == "__main__":
    with closing(Services(load_settings())) as opened:
        uvloop.run(main(opened))
