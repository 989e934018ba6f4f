"""Tune every model with the same budget, and score the tuning on rows that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from fairfold.models import Settings
from fairfold.scoring import Progress, direction, fold_scores, score, shared_folds, take


@dataclass(frozen=True)
class Tuned:
    """The winner of a search. Its own entry in `scores` is too good: it was chosen for it."""

    model: BaseEstimator
    settings: Settings
    scores: np.ndarray


def best_position(scores: Any, metric: str) -> int:
    """Return the position of the best score. The earliest wins a tie.

    >>> best_position([3.0, 2.5, 2.5], "mae")
    1
    """
    return int(np.nanargmax(direction(metric) * np.asarray(scores, dtype=float)))


def tune(
    model: BaseEstimator,
    candidates: Sequence[Settings],
    X: Any,
    y: Any,
    cv: Any = 3,
    metric: str = "accuracy",
    groups: Any = None,
) -> Tuned:
    """Try each candidate on shared folds, and refit the best on all rows, as GridSearchCV does.

    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = [[x % 4] for x in range(24)], [x % 4 for x in range(24)]
    >>> tune(DecisionTreeRegressor(), [{"max_depth": 1}, {"max_depth": 2}], X, y, 3, "mae").settings
    {'max_depth': 2}
    """
    means = _mean_scores(model, candidates, X, y, cv, metric, groups)
    settings = candidates[best_position(means, metric)]
    return Tuned(clone(model).set_params(**settings).fit(X, y), settings, means)


def nested_scores(
    models: Mapping[str, BaseEstimator],
    candidates: Mapping[str, Sequence[Settings]],
    X: Any,
    y: Any,
    outer: Any = 5,
    inner: Any = 3,
    metric: str = "accuracy",
    groups: Any = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Score each model's whole tuning by nested cross-validation (Varma and Simon, 2006).

    The settings are chosen inside each outer fold's training rows, and scored on its other rows.
    Returns a row for each outer fold and a column for each model. An unequal budget is refused;
    only the model named "baseline" may have fewer candidates.

    >>> from fairfold import models
    >>> from fairfold_generator.boards import two_feature_board
    >>> X = two_feature_board()
    >>> y = X.pop("is_fraud")
    >>> pair = models.two_feature_classifiers(["kNN", "tree"])
    >>> nested_scores(pair, {name: models.candidates(name, 2) for name in pair}, X, y).shape
    (5, 2)
    """
    table = scores_by_budget(models, candidates, X, y, outer, inner, metric, groups, progress)
    full = table[table["tries"] == table["tries"].max()]
    return full.pivot(index="fold", columns="model", values="score")[list(models)].rename_axis(
        columns=None
    )


def scores_by_budget(
    models: Mapping[str, BaseEstimator],
    candidates: Mapping[str, Sequence[Settings]],
    X: Any,
    y: Any,
    outer: Any = 5,
    inner: Any = 3,
    metric: str = "accuracy",
    groups: Any = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Return nested scores for every budget from one try to all, for about the price of one.

    A budget of n tries chooses among the first n candidates. The columns are `model`, `fold`,
    `tries`, `settings`, `inner_score` (which chose, and so flatters) and `score` (which did not).
    """
    budget = _equal_budget({name: len(candidates[name]) for name in models})
    folds = list(enumerate(shared_folds(models.values(), X, y, outer, groups)))
    records = []
    for number, (train, test) in folds:
        X_train, y_train = take(X, train), take(y, train)
        inside = None if groups is None else take(groups, train)
        inner_folds = shared_folds(models.values(), X_train, y_train, inner, inside)
        for done, (name, model) in enumerate(models.items(), start=number * len(models) + 1):
            means = _mean_scores(model, candidates[name], X_train, y_train, inner_folds, metric)
            outer_scores: dict[int, float] = {}
            for tries in range(1, budget + 1):
                best = best_position(means[:tries], metric)
                settings = candidates[name][best]
                if best not in outer_scores:
                    fitted = clone(model).set_params(**settings).fit(X_train, y_train)
                    outer_scores[best] = score(fitted, take(X, test), take(y, test), metric)
                records.append((name, number, tries, settings, means[best], outer_scores[best]))
            if progress:
                progress(done, len(folds) * len(models))
    return pd.DataFrame(
        records, columns=["model", "fold", "tries", "settings", "inner_score", "score"]
    )


def _equal_budget(tries: dict[str, int]) -> int:
    if len({count for name, count in tries.items() if name != "baseline"}) > 1:
        raise ValueError(f"The budget is not equal. Candidates for each model: {tries}")
    return max(tries.values())


def _mean_scores(
    model: BaseEstimator,
    candidates: Sequence[Settings],
    X: Any,
    y: Any,
    cv: Any,
    metric: str,
    groups: Any = None,
) -> np.ndarray:
    tried = {str(n): clone(model).set_params(**settings) for n, settings in enumerate(candidates)}
    return fold_scores(tried, X, y, cv, metric, groups).mean().to_numpy()
