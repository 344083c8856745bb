import asyncio
import threading

from tutorgraph.server.threads import Relay


def with_a_relay(work):
    async def run():
        asyncio.get_running_loop().set_default_executor(Relay(8, "test"))
        return await asyncio.wait_for(work(), 10)

    return asyncio.run(run())


def test_every_job_gets_its_own_result_or_error():
    async def work():
        jobs = (asyncio.to_thread(divmod, 7, n) for n in range(200))
        return await asyncio.gather(*jobs, return_exceptions=True)

    failed, *results = with_a_relay(work)
    assert isinstance(failed, ZeroDivisionError)
    assert results == [divmod(7, n) for n in range(1, 200)]


def test_jobs_that_wait_do_not_hold_up_the_one_that_they_wait_for():
    async def work():
        meeting = threading.Barrier(5, timeout=10)
        return await asyncio.gather(*(asyncio.to_thread(meeting.wait) for _ in range(5)))

    assert sorted(with_a_relay(work)) == list(range(5))


def test_a_job_that_is_cancelled_while_it_waits_never_runs():
    async def work():
        loop, free, ran = asyncio.get_running_loop(), threading.Event(), []
        relay = Relay(1, "test")
        first, second = loop.run_in_executor(relay, free.wait), relay.submit(ran.append, 1)
        assert second.cancel()
        free.set()
        await first
        await loop.run_in_executor(relay, int)
        relay.shutdown()
        return ran

    assert with_a_relay(work) == []
