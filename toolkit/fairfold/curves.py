"""Learning curves: how each model's score grows with its training rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier

from fairfold.scoring import Progress, score, take, tracked

_MAX_REDRAWS = 1000


def learning_curves(
    models: Mapping[str, BaseEstimator],
    X: Any,
    y: Any,
    X_test: Any,
    y_test: Any,
    sizes: Sequence[int],
    draws: int | Sequence[int] = 5,
    metric: str = "accuracy",
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Fit every model on the same random draws of each size, and score it on one test set.

    Returns the columns `rows`, `draw`, `model` and `score` (after Perlich, Provost and Simonoff,
    2003). `draws` may be one number for each size: small draws vary more and cost less. For
    classifiers, a draw is repeated until it has two rows of every class.

    >>> from fairfold.models import two_feature_classifiers
    >>> from fairfold_generator.boards import two_feature_board
    >>> X = two_feature_board(size=400)
    >>> y = X.pop("is_fraud")
    >>> tree = two_feature_classifiers(["tree"])
    >>> len(learning_curves(tree, X[:200], y[:200], X[200:], y[200:], sizes=[20, 100], draws=3))
    6
    """
    if max(sizes) > len(y):
        raise ValueError(f"Cannot draw {max(sizes)} training rows from {len(y)}")
    rng = np.random.default_rng(seed)
    has_classes = any(is_classifier(model) for model in models.values())
    classes = np.unique(y, return_inverse=True)[1] if has_classes else np.zeros(len(y), dtype=int)
    counts = np.broadcast_to(draws, len(sizes))
    steps = [(size, n) for size, count in zip(sizes, counts, strict=True) for n in range(count)]
    records = []
    for size, draw in tracked(steps, progress):
        rows = _draw(classes, size, rng)
        for name, model in models.items():
            fitted = clone(model).fit(take(X, rows), take(y, rows))
            records.append((size, draw, name, score(fitted, X_test, y_test, metric)))
    return pd.DataFrame(records, columns=["rows", "draw", "model", "score"])


def _draw(classes: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    for _ in range(_MAX_REDRAWS):
        rows = rng.choice(len(classes), size, replace=False)
        if np.bincount(classes[rows], minlength=classes.max() + 1).min() >= 2:
            return rows
    raise ValueError(f"Draws of {size} rows hardly ever hold two rows of every class")
