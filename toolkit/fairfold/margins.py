"""Is the gap between two models larger than the noise of the folds that measured it?"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats


@dataclass(frozen=True)
class Margin:
    """A mean difference, known to within plus or minus `margin`."""

    delta: float
    spread: float
    standard_error: float
    margin: float
    t: float
    p: float
    folds_won: int

    @property
    def proven(self) -> bool:
        """Whether the gap is outside its margin. "Not proven" is not "equal"."""
        return abs(self.delta) > self.margin

    @property
    def p_one_sided(self) -> float:
        """The p-value for "the difference is above zero"; `p` is two-sided."""
        return self.p / 2 if self.delta > 0 else 1 - self.p / 2


def plain_margin(differences: ArrayLike, confidence: float = 0.95) -> Margin:
    """Return the paired t margin, t × s ÷ √n, of one difference for each fold.

    It treats the folds as independent. They share training rows, so it is too narrow, and far too
    narrow for repeated folds (Dietterich, 1998).

    >>> gap = plain_margin([5.2, 6.7, 5.0, 5.0, 4.4])
    >>> round(gap.delta, 1), round(gap.spread, 1), round(gap.margin, 1)
    (5.3, 0.9, 1.1)
    """
    return corrected_margin(differences, 0, confidence)


def corrected_margin(differences: ArrayLike, test_ratio: float, confidence: float = 0.95) -> Margin:
    """Return the margin t × s × √(1/n + test_ratio), which allows for shared training rows.

    `test_ratio` is a fold's test rows ÷ its training rows: 1 / (k - 1) for k folds. From Nadeau
    and Bengio, "Inference for the generalization error", 2003.

    >>> round(corrected_margin([5.2, 6.7, 5.0, 5.0, 4.4], test_ratio=1 / 4).margin, 1)
    1.6
    """
    values = np.asarray(differences, dtype=float)
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        raise ValueError("A margin needs a flat list of at least two finite differences")
    n = len(values)
    delta, spread = float(values.mean()), float(values.std(ddof=1))
    error = spread * float(np.sqrt(1 / n + test_ratio))
    t = delta / error if error else float(np.copysign(np.inf, delta)) if delta else 0.0
    return Margin(
        delta=delta,
        spread=spread,
        standard_error=error,
        margin=float(stats.t.ppf((1 + confidence) / 2, n - 1)) * error,
        t=t,
        p=float(2 * stats.t.sf(abs(t), n - 1)),
        folds_won=int((values > 0).sum()),
    )


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjust p-values so that the chance of any false claim among them stays at the level asked.

    The smallest of m is multiplied by m, the next by m - 1, and so on (Holm, 1979).

    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def pairwise_margins(
    scores: pd.DataFrame, test_ratio: float, confidence: float = 0.95
) -> pd.DataFrame:
    """Compare every pair of columns of a table of fold scores, with Holm's adjustment over all.

    Adjusting only the winner's pairs is not enough, since the winner was picked by looking at all
    of them. `delta` is `first` minus `second`, `margin` is that of the pair alone, and `proven`
    follows `p_holm`. A `test_ratio` of 0 gives plain margins.

    >>> scores = pd.DataFrame({"tree": [0.90, 0.92, 0.91], "baseline": [0.80, 0.81, 0.79]})
    >>> pairwise_margins(scores, test_ratio=1 / 2)["proven"].tolist()
    [True]
    """
    records = []
    for first, second in combinations(scores.columns, 2):
        gap = corrected_margin(scores[first] - scores[second], test_ratio, confidence)
        records.append((first, second, gap.delta, gap.standard_error, gap.margin, gap.p))
    pairs = pd.DataFrame(
        records, columns=["first", "second", "delta", "standard_error", "margin", "p"]
    )
    pairs["p_holm"] = holm(pairs["p"])
    pairs["proven"] = pairs["p_holm"] < 1 - confidence
    return pairs
