from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def check(
    remove_strays: Annotated[
        bool, typer.Option("--remove-strays", help="Also delete this database's unused blobs.")
    ] = False,
) -> None:
    """Verify all the data, and rebuild what is derived from it."""
    from tutorgraph.cli.display.bars import Bar
    from tutorgraph.cli.output import printable_line, write
    from tutorgraph.errors import TutorError
    from tutorgraph.safety import checking
    from tutorgraph.services import Services
    from tutorgraph.settings import load_settings

    damaged = False
    with closing(Services(load_settings())) as services, Bar("en") as bar:
        bar.show("Checking")
        for finding in checking.check(
            services.settings, services.store, services.search, bar.show, remove_strays
        ):
            bar.clear()
            write(printable_line(f"{finding.kind.title()}: {finding.what}"))
            damaged |= finding.kind == "damaged"
    if damaged:
        raise TutorError("Some data is damaged. `tutor restore --replace` brings a backup back.")
    write("The database, the blobs and the index are sound.")


@app.command()
def backup(
    path: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Default: TUTOR_HOME/backups.")
    ] = None,
    learner: Annotated[str | None, typer.Option(metavar="NAME", help="Only this learner.")] = None,
) -> None:
    """Write all the data to one file, and print its path. A server may keep running."""
    from tutorgraph.cli.output import tell, write
    from tutorgraph.safety.backups import back_up
    from tutorgraph.settings import load_settings
    from tutorgraph.store.archive import new_path
    from tutorgraph.store.database import open_store

    settings = load_settings()
    if path is None or path.is_dir():
        path = new_path(path or settings.home / "backups")
    with closing(open_store(settings)) as store:
        manifest = back_up(store, path, learner)
    tell(f"Backed up {_learners(manifest.learners)}.")
    write(str(path))
    if manifest.lost:
        tell(f"Blobs that were already missing: {len(manifest.lost)}. Run `tutor check`.")
        raise typer.Exit(1)


@app.command()
def restore(
    path: Annotated[Path, typer.Argument(help="A file that `tutor backup` wrote.")],
    learner: Annotated[str | None, typer.Option(metavar="NAME", help="Only this learner.")] = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Give the learner this name.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite what these learners have here.")
    ] = False,
) -> None:
    """Bring a backup into this database, whether SQLite or Postgres."""
    from tutorgraph.checkpoints.savers import open_saver
    from tutorgraph.cli.commands.user import checked_name
    from tutorgraph.cli.output import write
    from tutorgraph.safety import restoring
    from tutorgraph.settings import load_settings
    from tutorgraph.store.database import open_store

    settings, name = load_settings(), None if name is None else checked_name(name)
    with closing(open_store(settings)) as store, closing(open_saver(settings)) as saver:
        restored = restoring.restore(
            store, saver, path, learner=learner, name=name, replace=replace
        )
    write(f"Restored {_learners(restored)}. `tutor check` embeds their texts now, if you wish.")


def _learners(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names)} learners"
