"""Voice: from a transcript leaving the Live stand-in to its cue arriving there, through TLS."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, sleep

from benchmarks.coach_memories import others
from benchmarks.measure_coach import LABELLED, MEMORIES, TOM
from benchmarks.report import Figure
from tests.server.running import Client, as_a_process, eventually
from tests.standin import StandIn
from tests.standin.live import LiveStandIn
from tests.standin.tutor import Tutor
from tests.voice.calling import Phone, calling, talk
from tutorgraph.coach.memory import Memory
from tutorgraph.coach.mood import read_moods
from tutorgraph.material import now
from tutorgraph.services import Services
from tutorgraph.settings import load_settings
from tutorgraph.store import memories
from tutorgraph.store.database import OWNER

_FRAME_SECONDS = 0.02
_EARLIER = ("Help me balance this redox equation", "Why does the oxygen gain electrons?")
_MISSING = "I really miss my boyfriend"
_FOR_A_MOOD = ("[EMPATHY]", "[DIRECTIVE]")


def measure() -> Iterator[Figure]:
    lines = (LABELLED / "messages.tsv").read_text("utf-8").splitlines()
    said = [line.split("\t")[1] for line in lines if not line.startswith("#")]
    upset = [text for text in said if read_moods(text) and "男朋友" not in text]
    with tempfile.TemporaryDirectory() as home, StandIn() as typed, LiveStandIn() as live:
        _remember_much(Path(home))
        typed.respond = Tutor()
        elsewhere = {"TUTOR_HOME": home, "TUTOR_DATABASE_URL": "", "TUTOR_BLOB_URL": ""}
        environment = typed.environment() | live.environment() | elsewhere
        with (
            as_a_process(os.devnull, environment=environment) as (_, url),
            Client(url) as api,
        ):
            _time_a_call(api, live, "warming", _MISSING)
            timed = [_time_a_call(api, live, f"call-{n}", text) for n, text in enumerate(upset)]
            _time_a_call(api, live, "tom", _MISSING)
    cues, sounds = zip(*timed, strict=True)
    p95 = quantiles(cues, n=20)[-1]
    what = f"{MEMORIES:,} memories: transcript to cue on the wire, p95 of {len(cues)}"
    yield Figure(what, f"{p95:.0f} ms (median {median(cues):.0f})", "under 250 ms", p95 < 250)
    yield Figure("microphone to the service, p95", f"{quantiles(sounds, n=20)[-1]:.1f} ms")
    found = TOM in live.line.cues[-1] and TOM not in live.line.instruction
    yield Figure("a Chinese memory is cued by English speech", str(found), "True", found)


def _remember_much(home: Path) -> None:
    elsewhere = {"home": home, "database_url": None, "blob_url": None}
    with closing(Services(load_settings().model_copy(update=elsewhere))) as services:
        with services.store.write(OWNER) as records:
            for n, (tag, text) in enumerate([*others(MEMORIES - 1), ("EMO", TOM)]):
                memories.put(
                    records, Memory(id=f"memory-{n}", tag=tag, text=text, quote=text, created=now())
                )
        services.search.embed_pending(OWNER)


def _time_a_call(api: Client, live: LiveStandIn, session: str, text: str) -> tuple[float, float]:
    """Each message gets a session of its own, so that no cue is still cooling down."""
    with calling(api, session) as phone:
        began = perf_counter()
        phone.connection.send(bytes(640))
        while not live.line.audio:
            sleep(0.0002)
        sound = perf_counter() - began
        with _microphone_on(phone):
            for earlier in _EARLIER:
                talk(phone, live, earlier)
            live.script(None)  # the model is still thinking when the cue arrives
            began = perf_counter()
            live.hear(text)
            eventually(lambda: live.line.cues and live.line.cues[-1].startswith(_FOR_A_MOOD))
    return 1000 * (live.line.cue_times[-1] - began), 1000 * sound


@contextmanager
def _microphone_on(phone: Phone) -> Iterator[None]:
    off = threading.Event()

    def send_silence() -> None:
        while not off.wait(_FRAME_SECONDS):
            phone.connection.send(bytes(640))

    sending = threading.Thread(target=send_silence)
    sending.start()
    try:
        yield
    finally:
        off.set()
        sending.join()
