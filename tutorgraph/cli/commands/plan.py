from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def plan(
    request: Annotated[
        list[str] | None,
        typer.Argument(help='As in chat: "exam on 15 March, chapters 3 and 6, 40 minutes a day".'),
    ] = None,
) -> None:
    """Show, make, change or cancel an exam plan."""
    from uuid import uuid4

    from tutorgraph.cli.desk import Desk
    from tutorgraph.errors import InputError
    from tutorgraph.library.scope import named_scope
    from tutorgraph.material import now
    from tutorgraph.practice import plans, wording
    from tutorgraph.store.database import OWNER
    from tutorgraph.study.exam.request import ExamRequest, read_request
    from tutorgraph.study.messages.language import language_of
    from tutorgraph.text import storable

    with Desk() as desk:
        said, moment = storable(" ".join(request or [])).strip(), now()
        today = moment.astimezone(desk.zone).date()
        asked, scope = ExamRequest(action="show"), None
        if said:
            desk.language = language_of(said, desk.language)
            read = read_request(said, today) or read_request(f"/plan {said}", today)
            if read is None or (read.problem == "vague" and not read.quoted):
                raise InputError(desk.say("plan_not_understood"))
            asked, scope = read, named_scope(desk.services.store, OWNER, said)
        done = plans.apply(
            desk.services.store,
            OWNER,
            asked,
            scope,
            moment,
            desk.zone,
            exam_id=uuid4().hex,
            language=desk.language,
        )
        desk.page.markdown(wording.outcome(done or plans.Outcome(), today, desk.language))
