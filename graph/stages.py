"""Making a node of a stage, so that it runs under `invoke` and `ainvoke` alike."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from langgraph.utils.runnable import RunnableCallable

from tutorgraph import background
from tutorgraph.graph.state import State, Update
from tutorgraph.services import Services

Stage = Callable[[State, Services], Update | Awaitable[Update]]


def as_node(name: str, stage: Stage, services: Services) -> RunnableCallable:
    """A plain function may block, and so gets a thread; a coroutine may not."""

    @contextmanager
    def holding_the_turn(state: State) -> Iterator[None]:
        turn = state.get("turn")
        if turn is None or name == "intake":
            yield
        else:
            with services.holding(turn.lease):
                yield

    def run_blocking(state: State) -> Update:
        with holding_the_turn(state):
            update = stage(state, services)
            assert isinstance(update, dict)
            return update

    async def run(state: State) -> Update:
        if not inspect.iscoroutinefunction(stage):
            return await asyncio.to_thread(run_blocking, state)
        with holding_the_turn(state):
            update: Update = await stage(state, services)
            return update

    def run_sync(state: State) -> Update:
        waits = inspect.iscoroutinefunction(stage)
        return background.wait_for(run(state)) if waits else run_blocking(state)

    return RunnableCallable(run_sync, run, name=name, trace=False)


def as_branch(choose: Callable[[State], object]) -> RunnableCallable:
    """With no async form it runs in place. LangGraph would give a bare function a thread."""
    return RunnableCallable(choose, trace=False)
