"""Run the benchmarks named on the command line, or all of them, and print Markdown tables."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import benchmarks

PREFIX = "measure_"
VERDICTS = {True: "yes", False: "NO", None: ""}


def main(names: list[str]) -> int:
    modules = [module.name for module in iter_modules(benchmarks.__path__)]
    known = [module.removeprefix(PREFIX) for module in modules if module.startswith(PREFIX)]
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    missed = 0
    for name in names or known:
        print(f"\n## {name}\n\n| what | measured | target | met |\n|---|---|---|---|", flush=True)
        for figure in import_module(f"benchmarks.{PREFIX}{name}").measure():
            row = (figure.what, figure.measured, figure.target, VERDICTS[figure.met])
            print(f"| {' | '.join(row)} |", flush=True)
            missed += figure.met is False
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
