"""`python -m benchmarks.peers.chart`: draw the prompt tokens of the last full run as an SVG."""

import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from benchmarks.peers.systems import OURS, ROOT
from benchmarks.peers.tokens import DIGESTED, TOTALS, WHOLE

CHART = ROOT / "docs/prompt-tokens.svg"
_WIDTH, _LEFT, _LONGEST_BAR, _TOP, _ROW = 760, 320, 300, 44, 26


def draw(totals: Mapping[str, Sequence[int]]) -> str:
    """One bar for each system's total. The page is white, so that it reads on any theme."""
    ranked = sorted((series[-1], name) for name, series in totals.items())
    title = f"Prompt tokens sent in {len(totals[OURS.name])} turns (fewer is better)"
    height = _TOP + _ROW * len(ranked) + 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
            f'width="{_WIDTH}" role="img" font-family="sans-serif" font-size="12" fill="#1f2328">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<text x="12" y="24" font-size="14" font-weight="bold">{title}</text>',
            *_bars(ranked, totals[OURS.name][-1]),
            "</svg>\n",
        ]
    )


def _bars(ranked: Sequence[tuple[int, str]], ours: int) -> Iterator[str]:
    colours = {OURS.name: "#0969da", DIGESTED.name: "#80b3f0", WHOLE.name: "#80b3f0"}
    for row, (tokens, name) in enumerate(ranked):
        top, length = _TOP + row * _ROW, math.ceil(_LONGEST_BAR * tokens / ranked[-1][0])
        times = "" if name == OURS.name else f" ({tokens / ours:.1f}×)"
        colour = colours.get(name, "#8c959f")
        yield f'<text x="{_LEFT - 8}" y="{top + 13}" text-anchor="end">{escape(name)}</text>'
        yield f'<rect x="{_LEFT}" y="{top}" width="{length}" height="18" fill="{colour}"/>'
        yield f'<text x="{_LEFT + length + 6}" y="{top + 13}">{tokens:,}{times}</text>'


if __name__ == "__main__":
    if not TOTALS.exists():
        sys.exit("Nothing is measured yet: run python -m benchmarks.measure_peers --rows tokens")
    CHART.write_text(draw(json.loads(TOTALS.read_bytes())), "utf-8")
    print(CHART)
