import typer

from tutorgraph.cli.grammar import by_default

app = typer.Typer(name="sessions", help="List or delete sessions.")


@app.command("list")
def list_sessions() -> None:
    """List the sessions, the last used first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.session_list import show_sessions
    from tutorgraph.store import sessions

    with Desk() as desk:
        with desk.read() as records:
            used = {one.id: one for one in sessions.newest(records) if one.turns}
        show_sessions(desk, used)


@app.command()
def delete(ids: list[str]) -> None:
    """Delete sessions with their messages and artifacts."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write
    from tutorgraph.store import sessions

    with Desk() as desk:
        with desk.read() as records:
            found = [sessions.get(records, one) for one in dict.fromkeys(ids)]
        from tutorgraph.graph.conversation import Conversations

        conversations = Conversations(desk.services)
        for session in found:
            conversations.delete(session.id)
            write(desk.say("removed", name=session.id))


by_default(app, list_sessions)
