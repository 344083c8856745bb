"""Every command, run in this process. What Python takes to start is in `measure_startup`."""

import io
import shlex
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

from typer.main import get_command

from benchmarks.scale.timing import LINEAR, Call, Cost, cost
from tutorgraph.cli.program import build_app

LEFT_OUT = {
    "tutor eval": "it works in an empty home of its own",
    "tutor env": "it does not open the home",
    "tutor env approve": "it does not open the home",
    "tutor env revoke": "it does not open the home",
    "tutor serve": "it does not end, and its routes are timed",
}

# A process that searches, as a turn does, first loads the whole index.
CALLS = [
    Call("tutor --session long <<< /context"),
    Call("tutor <<< /sessions"),
    Call("tutor <<< /resume long"),
    Call("tutor ask 'Why is that?' --session long", LINEAR),
    Call("tutor ask 'What do my notes say about the hippocampus?'", LINEAR),
    Call("tutor search 'what does the hippocampus do'", LINEAR),
    Call("tutor sessions list", LINEAR),
    Call("tutor sessions delete short-$n"),
    Call("tutor artifacts list", LINEAR),
    Call("tutor artifacts show $quiz"),
    Call("tutor add new-$n.md", files={"file": ("new-$n.md", "$chapter")}),
    Call("tutor documents list", LINEAR),
    Call("tutor documents remove new-$n.md"),
    Call("tutor import words.tsv", LINEAR, files={"file": ("words.tsv", "$table")}),
    Call("tutor cards list"),
    Call("tutor cards search what ba", LINEAR),
    Call("tutor cards edit $card --back 'Answer $n'"),
    Call("tutor cards suspend $card"),
    Call("tutor cards resume $card"),
    Call("tutor cards delete $card"),
    Call("tutor cards deleted"),
    Call("tutor cards restore $deleted_card", LINEAR, runs=3),
    Call("tutor cards purge", LINEAR, runs=1),
    Call("tutor review <<< 3333333333", LINEAR),
    Call("tutor progress", LINEAR),
    Call("tutor plan", LINEAR),
    Call("tutor export deck-$n.apkg", LINEAR, runs=3),
    Call("tutor memories list", LINEAR),
    Call("tutor memories add 'I keep an axolotl in tank $n'", LINEAR),
    Call("tutor memories edit $memory 'I keep a newt in pond $n'", LINEAR, runs=3),
    Call("tutor memories delete $memory", LINEAR, runs=3),
    Call("tutor user add guest-$n"),
    Call("tutor user list"),
    Call("tutor user revoke guest-$n"),
    Call("tutor check", LINEAR, runs=1),
    Call("tutor backup all.zip", LINEAR, runs=1),
    Call("tutor user remove owner --yes", LINEAR, runs=1),
    Call("tutor restore all.zip --replace", LINEAR, runs=1),
]


def untimed() -> list[str]:
    timed = [f"{text} " for text in (*(call.text for call in CALLS), *LEFT_OUT)]
    known = _names(get_command(build_app()), "tutor")
    return [name for name in known if not any(one.startswith(f"{name} ") for one in timed)]


def costs(calls: Iterable[Call]) -> Iterator[Cost]:
    program = get_command(build_app())

    def run(call: Call) -> None:
        for name, text in (call.files or {}).values():
            Path(name).write_text(text)
        line, _, typed = call.text.partition(" <<< ")
        stdin, shown = io.TextIOWrapper(io.BytesIO(typed.encode())), io.TextIOWrapper(io.BytesIO())
        with patch("sys.stdin", stdin), redirect_stdout(shown), redirect_stderr(io.StringIO()) as e:
            try:
                program(shlex.split(line)[1:], prog_name="tutor")
            except SystemExit as ending:
                if ending.code:
                    raise RuntimeError(f"{line} failed: {e.getvalue()}") from None

    yield from (cost(call, run) for call in calls)


def _names(command: Any, name: str) -> Iterator[str]:
    yield name
    for word, below in getattr(command, "commands", {}).items():
        yield from _names(below, f"{name} {word}")
