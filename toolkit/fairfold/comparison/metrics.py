"""The metrics of a comparison, on plain arrays, quick enough to resample a thousand times.

Classes are numbered from 0. A metric that these rows cannot give, such as the ROC AUC of one
class, is NaN.
"""

from dataclasses import dataclass

import numpy as np

from fairfold.errors import InputError
from fairfold.scoring import direction

REGRESSION_METRICS = {"mae": "MAE", "rmse": "RMSE", "r2": "R²"}
CLASS_METRICS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "f1": "F1",
    "roc_auc": "ROC AUC",
}
TITLES = REGRESSION_METRICS | CLASS_METRICS


def metric_name(text: str) -> str:
    """Return a metric's own name for any usual spelling of it."""
    name = text.strip().lower().replace("-", "_").replace(" ", "_")
    name = {"auc": "roc_auc", "r²": "r2"}.get(name, name)
    if name not in TITLES:
        raise InputError(f"There is no metric {text!r}. Choose from: {', '.join(TITLES)}.")
    return name


@dataclass(frozen=True)
class Metric:
    """A metric for one target. `classes` is 0 for a number; of two classes, one is `positive`."""

    name: str
    classes: int = 0
    positive: int = 1

    @property
    def sign(self) -> int:
        return direction(self.name)

    def __call__(self, real: np.ndarray, output: np.ndarray) -> float:
        """Score predictions or, for the ROC AUC, a column of scores for each class."""
        if self.name == "mae":
            return float(np.abs(real - output).mean())
        if self.name in ("rmse", "r2"):
            squared = float(np.square(real - output).mean())
            if self.name == "rmse":
                return squared**0.5
            return 1 - squared / float(real.var()) if np.ptp(real) else np.nan
        if self.name == "accuracy":
            return float((real == output).mean())
        counts = np.bincount(real, minlength=self.classes + 1)
        judged = self.judged_classes(counts)
        if not len(judged):
            return np.nan
        if self.name == "roc_auc":
            return float(np.mean([_auc(output[:, k], real == k) for k in judged]))
        hits = np.bincount(real[real == output], minlength=len(counts))[judged]
        if self.name == "balanced_accuracy":
            return float((hits / counts[judged]).mean())
        called = np.bincount(output, minlength=len(counts))[judged]
        return float((2 * hits / (counts[judged] + called)).mean())

    def judged_classes(self, counts: np.ndarray) -> np.ndarray:
        """Return the classes to average over: the positive one, or all that are present."""
        present = np.flatnonzero(counts[: self.classes])
        if self.name in ("roc_auc", "balanced_accuracy") and len(present) < 2:
            return present[:0]
        if self.classes == 2 and self.name in ("f1", "roc_auc"):
            return present[present == self.positive]
        return present


def _auc(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """The chance that a positive outscores a negative, with a tie as one half."""
    negatives, positives = np.sort(scores[~is_positive]), np.sort(scores[is_positive])
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))
