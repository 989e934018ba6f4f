"""Predictions of all a model's candidates, from one fit wherever the method allows it."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fairfold.comparison.contenders import Contender
from fairfold.comparison.metrics import Metric


def model_output(model: BaseEstimator, X: Any, metric: Metric) -> np.ndarray:
    """Return what the metric needs: predictions or, for the ROC AUC, a score for each class."""
    if metric.name != "roc_auc":
        return np.ravel(model.predict(X))
    if hasattr(model, "predict_proba"):
        return np.nan_to_num(model.predict_proba(X))
    if not hasattr(model, "decision_function"):
        return (model.predict(X)[:, None] == model.classes_).astype(float)
    scores = model.decision_function(X)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def candidate_outputs(
    contender: Contender, X: Any, y: np.ndarray, X_new: Any, metric: Metric
) -> list[np.ndarray]:
    """Fit on (X, y) and return each candidate's output for X_new."""
    present = np.unique(y) if metric.classes else np.array([])
    if len(present) == 1:
        sure = _from_values(np.ones((len(X_new), 1)), present, metric)
        return [sure] * len(contender.candidates)
    tried = [contender.build(settings, len(y)) for settings in contender.candidates]
    if not contender.is_own and contender.name in _SHORTCUTS:
        # Averaging these rows of zeros and ones gives class shares, and averaging y a number.
        answers = (y[:, None] == present).astype(float) if metric.classes else y[:, None]
        values = _SHORTCUTS[contender.name](tried, X, y, answers, X_new)
        return [_from_values(value, present, metric) for value in values]
    outputs = [model_output(model.fit(X, y), X_new, metric) for model in tried]
    return [_from_values(o, present, metric) for o in outputs] if outputs[0].ndim > 1 else outputs


def _from_values(values: np.ndarray, present: np.ndarray, metric: Metric) -> np.ndarray:
    if not metric.classes:
        return values.ravel()
    if metric.name != "roc_auc":
        return present[values.argmax(axis=1)]
    scores = np.zeros((len(values), metric.classes))
    scores[:, present] = values
    return scores


def _neighbours(
    tried: list[Any], X: np.ndarray, y: np.ndarray, answers: np.ndarray, X_new: np.ndarray
) -> list[np.ndarray]:
    """The nearest 5 neighbours are the first 5 of the nearest 45."""
    widest = max(tried, key=lambda model: model.n_neighbors)
    nearest = widest.fit(X, y).kneighbors(X_new, return_distance=False)
    return [answers[nearest[:, : model.n_neighbors]].mean(axis=1) for model in tried]


def _stages(
    tried: list[Any], X: np.ndarray, y: np.ndarray, answers: np.ndarray, X_new: np.ndarray
) -> list[np.ndarray]:
    """Boosting with 30 trees is the first 30 of boosting with 100."""
    longest = max(tried, key=lambda model: model.max_iter).fit(X, y)
    stages = getattr(longest, "staged_predict_proba", longest.staged_predict)(X_new)
    wanted = [model.max_iter for model in tried]
    kept = {count: stage for count, stage in enumerate(stages, start=1) if count in wanted}
    return [kept[count] for count in wanted]


def _cut_trees(
    tried: list[Any], X: np.ndarray, y: np.ndarray, answers: np.ndarray, X_new: np.ndarray
) -> list[np.ndarray]:
    """A tree that splits no node under 24 rows is a full tree, read down to the first such node.

    The trees are grown here, one at a time, since on a small table scikit-learn's forest spends
    most of its time setting each one up. They are that forest's trees but for the random draws.
    """
    forest, rng = tried[0], np.random.RandomState(0)
    limits = [model.min_samples_split for model in tried]
    # Squared error on zeros and ones splits as Gini does, and is quicker with few classes.
    tree, goal = (
        (DecisionTreeRegressor(), answers)
        if answers.shape[1] < 5
        else (DecisionTreeClassifier(), y)
    )
    tree.set_params(
        max_features=forest.max_features, min_samples_split=min(limits), random_state=rng
    )
    X, X_new = (np.ascontiguousarray(part, dtype=np.float32) for part in (X, X_new))
    totals = np.zeros((len(limits), len(X_new), answers.shape[1]))
    for _ in range(forest.n_estimators):
        drawn = np.bincount(rng.randint(len(y), size=len(y)), minlength=len(y)).astype(float)
        nodes = tree.fit(X, goal, sample_weight=drawn, check_input=False).tree_
        paths = nodes.decision_path(X_new)
        roots, leaves = paths.indptr[:-1], paths.indptr[1:] - 1
        sizes = nodes.n_node_samples[paths.indices]
        for total, limit in zip(totals, limits, strict=True):
            stop = np.minimum(roots + np.add.reduceat(sizes >= limit, roots), leaves)
            total += nodes.value[paths.indices[stop]].reshape(total.shape)
    return list(totals / forest.n_estimators)


_SHORTCUTS = {"kNN": _neighbours, "boosting": _stages, "forest": _cut_trees}
