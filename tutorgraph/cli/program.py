"""The `tutor` program: its commands, and how it ends."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, NoReturn

import typer

from tutorgraph.cli import commands
from tutorgraph.cli.failures import INTERRUPTED, explained
from tutorgraph.cli.output import printable_line, tell, write

_YOUNG_OBJECTS = 100_000
"""Imports make many objects and little garbage, so collecting often only slows the start."""


def main() -> NoReturn:
    _speak_unicode()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        build_app()(prog_name="tutor")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if (failure := explained(error)) is None:
            raise
        tell(printable_line(failure.line))
        with suppress(OSError):
            sys.stdout.close()  # or what a full disk refused would be tried again at exit
        sys.exit(failure.code)
    finally:
        gc.freeze()  # or the interpreter would go through every object on its way out
    sys.exit(0)


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,  # loading rich would double the time that --help takes
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_tutor)
    for module in iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        write(f"tutor {version('tutorgraph')}")
        raise typer.Exit


def _tutor(
    context: typer.Context,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Chat in this session, not the latest.")
    ] = None,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A study tutor, in Chinese and English. With no command, it chats.

    For one message: tutor ask "quiz me on osmosis"
    """
    if context.invoked_subcommand is None:
        from tutorgraph.cli.chat.loop import chat

        chat(session)
    elif session is not None:
        context.fail(f"Put --session after the command: tutor {context.invoked_subcommand} …")


def _speak_unicode() -> None:
    """Pipes carry UTF-8, and so does everything under a locale that knows only ASCII."""
    if sys.getfilesystemencoding() == "ascii":  # arguments and file names are already misread
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=stream.encoding if own else "utf-8", errors="replace")
