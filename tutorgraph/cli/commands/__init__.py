"""A module here has `app = typer.Typer()`, whose commands become those of `tutor`.

An app with a name is a group, such as `tutor cards edit`. Every module is loaded for `--help`, so
it imports anything heavier than typer inside its functions.
"""
