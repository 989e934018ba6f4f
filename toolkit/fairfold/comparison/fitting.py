"""Fit a whole pipeline, and measure what it costs to train, to ask and to keep."""

import pickle
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from fairfold.comparison.contenders import Contender, baseline
from fairfold.comparison.problem import Problem
from fairfold.comparison.search import TrainingRows
from fairfold.comparison.target import Target
from fairfold.models import Settings

_TIMED_ROWS = 1000


def fit_pipeline(
    contender: Contender, settings: Settings, problem: Problem, target: Target, rows: np.ndarray
) -> Pipeline:
    """Return a pipeline from a raw frame to the target's own labels, fitted on these rows."""
    y, model = target.values[rows], contender.build(settings, len(rows))
    if target.metric.classes:
        y = target.labels[y]
        if contender.name == "baseline":
            model = baseline(target.metric, target.labels[target.metric.positive])
    if contender.takes_frame:
        return Pipeline([("model", model)]).fit(problem.cells.iloc[rows], y)
    encoder = problem.features.encoder(target.metric.classes)
    model.fit(encoder.fit_transform(problem.features.matrix(problem.table.iloc[rows]), y), y)
    return Pipeline([("read", problem.features), ("prepare", encoder), ("model", model)])


def measure_costs(
    contenders: list[Contender], settings: dict[str, Settings], data: TrainingRows
) -> pd.DataFrame:
    """Time one fit of each model and its answers for 1,000 rows, and weigh its pickle.

    The preparation is the same for all and is not counted, unless a model brings its own.
    """
    prepared = data.encoder.fit_transform(data.matrix, data.y)
    asked = np.arange(_TIMED_ROWS) % len(data.y)
    costs = {}
    for contender in contenders:
        frame = data.frame if contender.takes_frame else None
        X, X_new = (prepared, prepared[asked]) if frame is None else (frame, frame.iloc[asked])
        model = contender.build(settings[contender.name], len(data.y))
        costs[contender.name] = {
            "train_seconds": _seconds(model.fit, X, data.y),
            "predict_seconds": _seconds(model.predict, X_new),
            "size_bytes": _size(model),
        }
    return pd.DataFrame.from_dict(costs, orient="index")


def _seconds(work: Any, *arguments: Any) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def _size(model: BaseEstimator) -> float:
    try:
        return len(pickle.dumps(model))
    except (pickle.PicklingError, AttributeError):  # The user's own model holds a lambda.
        return np.nan
