from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tutorgraph.evaluation.experiment import Evaluation

app = typer.Typer()


@app.command("eval")
def evaluate_model(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Cases as JSON Lines. Default: the built-in set.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="routing, keys, support, marking or memory."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A fixed sample of each kind.")
    ] = None,
    upload: Annotated[
        bool, typer.Option("--upload", help="Send cases, traces and scores to LangSmith.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every case's result.")] = False,
) -> None:
    """Score the configured model on labelled cases. Your own data is not touched."""
    from tutorgraph.cli.display.bars import Bar
    from tutorgraph.evaluation.cases import BUILT_IN, choose, read_cases
    from tutorgraph.settings import load

    read = [case for path in paths or [BUILT_IN] for case in read_cases(path)]
    cases = choose(read, only or [], limit)

    from tutorgraph.evaluation.experiment import EvaluationSettings, evaluate

    with Bar("en") as bar:
        evaluation = evaluate(cases, load(EvaluationSettings), bar.show, upload=upload)
    (_print_json if as_json else _print_table)(evaluation)


def _print_table(evaluation: Evaluation) -> None:
    from tutorgraph.cli.output import write

    write(f"Model: {' and '.join(dict.fromkeys([evaluation.model, evaluation.fast_model]))}")
    write(f"{'kind':8} {'score':>5} {'cases':>6} {'no result':>10}")
    for one in evaluation.kinds:
        row = f"{one.kind:8} {one.score:5.0%} {len(one.results):6} {one.unscored:10}"
        write(f"{row}  {one.url}" if one.url else row)


def _print_json(evaluation: Evaluation) -> None:
    from tutorgraph.cli.output import write_json

    kinds = [
        {
            "kind": one.kind,
            "score": one.score,
            "url": one.url,
            "cases": [
                {"case": case.model_dump(exclude_none=True), **vars(verdict)}
                for case, verdict in one.results
            ],
        }
        for one in evaluation.kinds
    ]
    write_json({"model": evaluation.model, "fast_model": evaluation.fast_model, "kinds": kinds})
