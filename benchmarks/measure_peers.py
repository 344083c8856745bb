"""tutorgraph beside its peers: the same conversations, the same stand-in, turn and turn about.

python -m benchmarks peers
python -m benchmarks.measure_peers --rows tokens disk --peers deepagents --short
"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.__main__ import VERDICTS
from benchmarks.peers import cpu, disk, evidence, throughput, tokens, waiting
from benchmarks.peers.environments import REQUIREMENTS
from benchmarks.peers.systems import Scope
from benchmarks.report import Figure

ROWS = {
    "tokens": tokens.over_100_turns,
    "evidence": evidence.baselines,
    "cpu": cpu.at_turn_200,
    "growth": cpu.growth,
    "disk": disk.after_100_turns,
    "quiz": waiting.first_question,
    "pack": waiting.study_pack,
    "http": throughput.turns_a_second,
}
# DeepTutor is a gigabyte to install.
PEERS = [peer for peer in REQUIREMENTS if peer != "deeptutor" or not os.environ.get("CI")]
SESSIONS = 50
"""At once, over HTTP."""


def measure(
    rows: Sequence[str] = tuple(ROWS),
    peers: Sequence[str] = PEERS,
    sessions: int = SESSIONS,
    short: bool = False,
) -> Iterator[Figure]:
    for row in rows:
        for figure in ROWS[row](Scope(peers, sessions, short)):
            yield replace(figure, met=None) if short else figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--peers", nargs="*", choices=REQUIREMENTS, default=PEERS)
    parser.add_argument("--sessions", type=int, default=SESSIONS, help="at once, over HTTP")
    parser.add_argument("--short", action="store_true", help="only to try the harness")
    missed = False
    print("| what | measured | target | met |\n|---|---|---|---|")
    for found in measure(**vars(parser.parse_args())):
        print(
            f"| {found.what} | {found.measured} | {found.target} | {VERDICTS[found.met]} |",
            flush=True,
        )
        missed |= found.met is False
    sys.exit(missed)
