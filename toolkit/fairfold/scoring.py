"""Score several models on the very same folds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv

Fold = tuple[np.ndarray, np.ndarray]
# Called with (steps done, steps in all).
Progress = Callable[[int, int], object]
Step = TypeVar("Step")

_ERRORS = {"mae": "neg_mean_absolute_error", "rmse": "neg_root_mean_squared_error"}


def direction(metric: str) -> int:
    """Return 1 if a higher score is better, and -1 if a lower one is.

    >>> direction("f1"), direction("mae")
    (1, -1)
    """
    return -1 if metric in _ERRORS else 1


def score(model: BaseEstimator, X: Any, y: Any, metric: str = "accuracy") -> float:
    """Score a fitted model in the metric's natural sign, so that an error is positive.

    `metric` is "mae", "rmse" or any of scikit-learn's scoring names, such as "f1" or "r2".

    >>> from sklearn.dummy import DummyRegressor
    >>> score(DummyRegressor().fit([[0], [0]], [1, 3]), [[0]], [5], "mae")
    3.0
    """
    return direction(metric) * float(get_scorer(_ERRORS.get(metric, metric))(model, X, y))


def shared_folds(
    models: Iterable[BaseEstimator], X: Any, y: Any, cv: Any = 5, groups: Any = None
) -> list[Fold]:
    """Split once, so that even a splitter without a seed gives every model the same folds."""
    splitter = check_cv(cv, y, classifier=all(is_classifier(model) for model in models))
    return list(splitter.split(X, y, groups))


def fold_scores(
    models: Mapping[str, BaseEstimator],
    X: Any,
    y: Any,
    cv: Any = 5,
    metric: str = "accuracy",
    groups: Any = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Cross-validate every model on the same folds: a row for each fold, a column for each model.

    A fresh copy of each model is fitted on a fold's training rows and scored on its other rows
    (Stone, 1974). `cv` is a splitter, a list of (train, test) positions or a number of folds.

    >>> from fairfold.models import two_feature_classifiers
    >>> from fairfold_generator.boards import two_feature_board
    >>> X = two_feature_board()
    >>> y = X.pop("is_fraud")
    >>> fold_scores(two_feature_classifiers(["baseline", "tree"]), X, y).shape
    (5, 2)
    """
    return fold_scores_by_metric(models, X, y, cv, [metric], groups, progress)[metric]


def fold_scores_by_metric(
    models: Mapping[str, BaseEstimator],
    X: Any,
    y: Any,
    cv: Any = 5,
    metrics: Sequence[str] = ("accuracy", "f1"),
    groups: Any = None,
    progress: Progress | None = None,
) -> dict[str, pd.DataFrame]:
    """Return `fold_scores` for each of several metrics, fitting each model only once a fold."""
    folds = shared_folds(models.values(), X, y, cv, groups)
    scores: dict[str, dict[str, list[float]]] = {m: {name: [] for name in models} for m in metrics}
    for name, (train, test) in tracked([(n, fold) for n in models for fold in folds], progress):
        fitted = clone(models[name]).fit(take(X, train), take(y, train))
        for metric in metrics:
            scores[metric][name].append(score(fitted, take(X, test), take(y, test), metric))
    return {m: pd.DataFrame(table).rename_axis(index="fold") for m, table in scores.items()}


def take(data: Any, rows: np.ndarray) -> Any:
    """Return rows of a frame, a series or an array, by position."""
    return data.iloc[rows] if hasattr(data, "iloc") else np.asarray(data)[rows]


def tracked(steps: Sequence[Step], progress: Progress | None) -> Iterator[Step]:
    """Yield each step, and tell `progress` when it is done."""
    for done, step in enumerate(steps, start=1):
        yield step
        if progress:
            progress(done, len(steps))
