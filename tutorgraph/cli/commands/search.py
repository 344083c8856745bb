from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tutorgraph.cli.grammar import TakesWords, joined

if TYPE_CHECKING:
    from tutorgraph.cli.desk import Desk
    from tutorgraph.library.search import Hit

app = typer.Typer()

_EXCERPT = 400


@app.command(cls=TakesWords)
def search(
    query: Annotated[list[str], typer.Argument(help="Words or a question, in either language.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list of hits.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many hits.")] = 10,
    kind: Annotated[
        Literal["document", "artifact", "turn", "memory"] | None,
        typer.Option(help="Only this kind of material."),
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this collection.")
    ] = None,
    document: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this document.")
    ] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="Only this session.")] = None,
) -> None:
    """Search the library and all that was said."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import tell, write_json
    from tutorgraph.errors import InputError, NotFoundError
    from tutorgraph.library import documents
    from tutorgraph.library.search import Filter
    from tutorgraph.prompts import say
    from tutorgraph.store import sessions
    from tutorgraph.store.database import OWNER

    if not (words := joined(query).strip()):
        raise InputError("There is nothing to search for.")
    with Desk() as desk:
        with desk.read() as records:
            held = [] if collection is None else documents.listed(records, collection)
            if collection is not None and not held:
                raise NotFoundError(f"There is no collection {collection!r}.")
            named = [] if document is None else [documents.resolve(records, document, collection)]
            where = Filter(
                kinds=[kind] if kind else [],
                collections={one.collection for one in held if one.collection},
                materials=[one.id for one in named],
                session=None if session is None else sessions.get(records, session).id,
            )
        hits = desk.services.search.find(OWNER, [words], where, limit)
        if as_json:
            write_json([_as_json(hit) for hit in hits])
        else:
            _show(desk, hits)
        if reason := desk.services.search.keywords_only(OWNER):
            tell(say(desk.language, "chat.keywords_only", reason=reason))


def _as_json(hit: Hit) -> dict[str, object]:
    passage = hit.passage
    return {
        "document": passage.title,
        "text": passage.text,
        "place": passage.place,
        "kind": passage.kind,
        "date": passage.created,
        "score": round(hit.score, 4),
        "relevant": hit.relevant,
        "id": passage.material,
        "session": passage.session,
    }


def _show(desk: Desk, hits: list[Hit]) -> None:
    from tutorgraph.cli.output import printable_line, write
    from tutorgraph.context import escaping

    if not any(hit.relevant for hit in hits):
        desk.page.aside(desk.say("only_far_hits" if hits else "no_hits"))
    for hit in hits:
        passage = hit.passage
        kind = desk.say(f"kind_{passage.kind}")
        name, about = passage.label or kind, f"{kind} · {desk.when(passage.created)}"
        if desk.page.styled:
            excerpt = escaping.one_line(passage.text, _EXCERPT)
            desk.page.markdown(f"**{escaping.one_line(name)}** · {about}\n{excerpt}")
        else:
            write(f"{printable_line(name)} · {about}\n{printable_line(passage.text)}")
        write()
