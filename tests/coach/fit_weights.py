"""Writes `coach/words/weights.txt`. Run it after a change to the examples or to `features`."""

from collections import Counter
from pathlib import Path

import numpy as np

from tests.coach.labelled import labelled
from tutorgraph.coach import leaning

WEIGHTS = Path(leaning.__file__).parent / "words" / "weights.txt"
HEADING = "# Feature, distress, danger. Written by `python -m tests.coach.fit_weights`."
STEPS, RATE, SHRINKING, SMALLEST = 400, 0.05, 0.1, 0.4


def fitted():
    """Logistic regression. The bias is fixed, so that words never seen lean to neither."""
    labels, messages = zip(*labelled("*.tsv", "wordings/*", "examples/*"), strict=True)
    found = [sorted(leaning.features(message)) for message in messages]
    seen = Counter(feature for features in found for feature in features)
    column = {name: at for at, name in enumerate(sorted(name for name in seen if seen[name] > 1))}
    rows, columns = np.array(
        [(row, column[name]) for row, names in enumerate(found) for name in names if name in column]
    ).T
    values = np.array([leaning.share(len(features)) for features in found])[rows]

    shrinking = np.array([SHRINKING / (5 if name.isupper() else 1) for name in column])

    def fit(wanted, counted):
        weights, speed = np.zeros((2, len(column)))
        for _ in range(STEPS):
            scores = np.bincount(rows, weights[columns] * values, len(found)) + leaning.BIAS
            errors = counted * (1 / (1 + np.exp(-scores)) - wanted)
            slope = np.bincount(columns, errors[rows] * values) + shrinking * weights
            speed = 0.9 * speed - RATE * slope
            weights += speed
        return weights

    upset, crisis = np.array(labels) == "upset", np.array(labels) == "crisis"
    distress, danger = fit(upset, counted=~crisis), fit(crisis, counted=True)
    return {
        name: (distress[at], danger[at])
        for name, at in column.items()
        if max(abs(distress[at]), abs(danger[at])) >= SMALLEST
    }


if __name__ == "__main__":
    lines = (f"{name}\t{one:.1f}\t{other:.1f}" for name, (one, other) in fitted().items())
    WEIGHTS.write_text("\n".join([HEADING, *lines, ""]), "utf-8")
