import re
import sys

import typer

app = typer.Typer(
    name="env", help="Approval of the .env file in the current directory.", no_args_is_help=True
)

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


@app.command()
def approve() -> None:
    """Show the file's variables, and allow all of them until the file changes."""
    from tutorgraph.cli.output import printable_line, write
    from tutorgraph.env_file import EnvFile
    from tutorgraph.errors import NotFoundError

    env_file = EnvFile.read()
    if not (variables := env_file.parse()):
        raise NotFoundError(f"{env_file.path} is missing or sets no variable.")
    for name, value in variables.items():
        is_secret = _SECRET_NAME.search(name) and "${" not in value
        write(printable_line(f"{name}={'***' if is_secret else value}"))
    if sys.stdin.isatty():
        typer.confirm("Approve these settings?", abort=True)
    env_file.approve()
    write(f"Approved {env_file.path} until it changes.")


@app.command()
def revoke() -> None:
    """Withdraw the file's approval."""
    from tutorgraph.cli.output import write
    from tutorgraph.env_file import EnvFile

    env_file = EnvFile.read()
    env_file.revoke_approval()
    write(f"{env_file.path} is not approved.")
