"""From fold scores to a verdict and a recommendation."""

from dataclasses import dataclass

import pandas as pd

from fairfold.margins import corrected_margin, pairwise_margins


@dataclass(frozen=True)
class Choice:
    """`standings` has a row for each model, simplest first, and `margins` one for each pair."""

    best: str
    recommended: str
    has_signal: bool
    standings: pd.DataFrame
    margins: pd.DataFrame


def choose(scores: pd.DataFrame, sign: int, test_ratio: float, tolerance: float | None) -> Choice:
    """Recommend the first column within one corrected standard error, or `tolerance`, of the best.

    The error is that of the gap to the best, but no more than that of the best's own score:
    otherwise a model would qualify by failing wildly on one fold.
    """
    margins = pairwise_margins(scores, test_ratio)
    proven = margins[margins["proven"]]
    outcomes = {
        (first, second) if sign * delta > 0 else (second, first)
        for first, second, delta in proven[["first", "second", "delta"]].to_numpy()
    }
    merit = sign * scores
    best = merit.mean().idxmax()
    own_error = corrected_margin(merit[best], test_ratio).standard_error
    rows = {}
    for name in scores:
        behind = corrected_margin(merit[best] - merit[name], test_ratio)
        gain = corrected_margin(merit[name] - merit["baseline"], test_ratio)
        allowed = min(behind.standard_error, own_error) if tolerance is None else tolerance
        rows[name] = {
            "score": scores[name].mean(),
            "gain": gain.delta,
            "gain_margin": gain.margin,
            "beats_baseline": (name, "baseline") in outcomes,
            "behind": behind.delta,
            "behind_margin": behind.margin,
            "loses_to_best": (best, name) in outcomes,
            "good_enough": behind.delta <= allowed + 1e-9 * abs(merit[best].mean()),
        }
    standings = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    has_signal = bool(standings["beats_baseline"].any())
    if has_signal and tolerance is None:
        standings.loc["baseline", "good_enough"] = False
    return Choice(best, standings["good_enough"].idxmax(), has_signal, standings, margins)
