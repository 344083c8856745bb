from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tutorgraph.store.database import Store

app = typer.Typer(
    name="user", help="Learners who sign in to the server with a token.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(help="The learner. The one at this terminal is: owner.")]


@app.command()
def add(name: Name) -> None:
    """Print a new token for a learner, new or known. It is shown only this once."""
    from tutorgraph.cli.output import tell, write
    from tutorgraph.store import accounts
    from tutorgraph.store.database import OWNER

    store = _store()
    with store.write(checked_name(name)) as records:
        token = accounts.issue_token(records)
    tell(f"A token for {name}. Only its hash is kept, so copy it now:")
    write(token)
    if all(one.learner != OWNER for one in accounts.all_tokens(store)):
        tell("The server now requires a token from you too: run `tutor user add owner`.")


@app.command("list")
def list_tokens() -> None:
    """List each token's id, day and learner."""
    from tutorgraph.cli.output import tell, write
    from tutorgraph.store import accounts

    tokens = accounts.all_tokens(_store())
    for token in tokens:
        write(f"{token.id}  {token.created.astimezone():%Y-%m-%d}  {token.learner}")
    if not tokens:
        tell("There are no tokens: `tutor user add NAME` makes one.")


@app.command()
def revoke(
    name: Name,
    token: Annotated[str | None, typer.Option(metavar="ID", help="Only this token.")] = None,
) -> None:
    """End a learner's tokens at once. Their data stays."""
    from tutorgraph.cli.output import write
    from tutorgraph.errors import NotFoundError
    from tutorgraph.store import accounts

    with _store().write(checked_name(name)) as records:
        if not (count := accounts.revoke(records, token)):
            raise NotFoundError(f"{name} has no such token: see `tutor user list`.")
    write(f"Revoked {count} token{'s' * (count > 1)} of {name}.")


@app.command()
def remove(
    name: Name, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False
) -> None:
    """Delete a learner, with their tokens and all their data."""
    from tutorgraph.cli.output import write
    from tutorgraph.errors import NotFoundError
    from tutorgraph.graph.conversation import Conversations
    from tutorgraph.server.erasing import erase_learner
    from tutorgraph.services import Services
    from tutorgraph.settings import load_settings
    from tutorgraph.store import accounts

    with closing(Services(load_settings())) as services:
        with services.store.read(checked_name(name)) as records:
            if not accounts.exists(records):
                raise NotFoundError(f"There is no learner {name!r}: see `tutor user list`.")
        if not yes:
            typer.confirm(f"Delete all the sessions, documents and cards of {name}?", abort=True)
        with services.store.write(name) as records:
            accounts.revoke(records)
        erase_learner(Conversations(services), name, keep_account=False)
    write(f"Removed {name}.")


def checked_name(name: str) -> str:
    from tutorgraph.errors import InputError

    if not (0 < len(name) <= 200 and name.isprintable() and name == name.strip()):
        raise InputError("A name is 1 to 200 printable characters, with no space at either end.")
    return name


def _store() -> Store:
    from tutorgraph.settings import load_settings
    from tutorgraph.store.database import open_store

    return open_store(load_settings())
