from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from tutorgraph.cli.grammar import by_default

if TYPE_CHECKING:
    from tutorgraph.cli.desk import Desk
    from tutorgraph.coach.memory import Memory
    from tutorgraph.store.database import Records

app = typer.Typer(name="memories", help="List, add, edit or delete what the tutor remembers.")

TagName = Annotated[
    str | None, typer.Option("--tag", metavar="TAG", help="PREF, EFFECTIVE, PROC, EMO or SOMA.")
]


@app.command("list")
def list_memories(
    tag: TagName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """List the memories, newest first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write_json
    from tutorgraph.library.memories.keeping import read_tag
    from tutorgraph.prompts import say
    from tutorgraph.store import memories

    def describe(memory: Memory) -> str:
        replaced = (say(desk.language, "coach.replaced_label", text=one) for one in memory.replaced)
        return "\n".join([memory.text, *replaced])

    with Desk() as desk, desk.read() as records:
        found = memories.newest(records, [] if tag is None else [read_tag(tag)])
        if as_json:
            write_json(found)
        elif found:
            rows = [(one.id, one.tag, desk.when(one.created), describe(one)) for one in found]
            desk.page.table(say(desk.language, "coach.heads").split("|"), rows)
        else:
            desk.page.aside(say(desk.language, "coach.no_memories"))


@app.command()
def add(text: str, tag: TagName = None) -> None:
    """Remember a fact, and print its id."""
    from tutorgraph.cli.output import write
    from tutorgraph.library.memories.answering import describe_replacement
    from tutorgraph.library.memories.keeping import read_tag, remember
    from tutorgraph.material import now

    with _change_memories() as (desk, records):
        memory = remember(records, text, now(), None if tag is None else read_tag(tag))
    if memory.replaced:  # on stderr, since a script reads the id from stdout
        typer.echo(describe_replacement(memory, desk.language), err=True)
    write(memory.id)


@app.command()
def edit(
    memory: Annotated[str, typer.Argument(metavar="ID")],
    text: Annotated[str | None, typer.Argument()] = None,
    tag: TagName = None,
) -> None:
    """Change a memory's text or its tag."""
    from tutorgraph.cli.output import write
    from tutorgraph.library.memories import keeping

    with _change_memories() as (_, records):
        edited = keeping.edit(records, memory, text, None if tag is None else keeping.read_tag(tag))
    write(f"{edited.tag} {edited.text}")


@app.command()
def delete(ids: list[str]) -> None:
    """Forget memories, and take them out of past conversations."""
    from tutorgraph.cli.output import write
    from tutorgraph.library.memories.retraction import forget_memories

    with _change_memories() as (desk, records):
        forget_memories(records, ids)
    for name in dict.fromkeys(ids):
        write(desk.say("removed", name=name))


@contextmanager
def _change_memories() -> Iterator[tuple[Desk, Records]]:
    """One transaction, after which whatever it retracted is redacted from the history."""
    from tutorgraph.checkpoints.savers import open_saver
    from tutorgraph.cli.desk import Desk
    from tutorgraph.library.memories.redacting import finish_retractions

    with Desk() as desk:
        with desk.write() as records:
            yield desk, records
        if changed := finish_retractions(desk.services.store, records.learner).sessions:
            open_saver(desk.services.settings).forget(records.learner, changed)


by_default(app, list_memories)
