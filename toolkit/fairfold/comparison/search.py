"""Nested cross-validation of every contender, with each distinct set of rows fitted only once."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from threadpoolctl import ThreadpoolController

from fairfold.comparison.contenders import Contender
from fairfold.comparison.metrics import Metric
from fairfold.comparison.shortcuts import candidate_outputs
from fairfold.comparison.splits import NestedFold
from fairfold.errors import InputError
from fairfold.models import Settings
from fairfold.scoring import Fold, Progress
from fairfold.tuning import best_position

_MIN_FOLDS = 3
# For each contender by name, the output of each of its candidates.
Outputs = dict[str, list[np.ndarray]]


@dataclass(frozen=True)
class TrainingRows:
    """All that the search may see. `frame` is there for models that prepare their own columns."""

    matrix: np.ndarray
    y: np.ndarray
    encoder: BaseEstimator
    metric: Metric
    is_shuffled: bool
    frame: pd.DataFrame | None = None


@dataclass(frozen=True)
class Search:
    """Nested scores, a row for each fold, and the outputs behind them.

    `settings` is each contender's best candidate over all folds. Its own score there would be too
    good, so `scores` holds instead what each fold's inner choice earned.
    """

    folds: list[NestedFold]
    scores: pd.DataFrame
    outputs: dict[str, list[np.ndarray]]
    settings: dict[str, Settings]

    @property
    def test_ratio(self) -> float:
        return float(np.mean([len(fold.test) / len(fold.train) for fold in self.folds]))


def search(
    contenders: Sequence[Contender],
    data: TrainingRows,
    folds: list[NestedFold],
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Search:
    """Choose each fold's settings on its inner folds, and score that choice on the fold."""
    folds = [fold for fold in folds if _can_score(data, fold.test)]
    if len(folds) < _MIN_FOLDS:
        raise InputError(
            f"Under {_MIN_FOLDS} folds can be scored by {data.metric.name}: the table has too few "
            "rows, groups or times, or too few with each class. Add rows, or try another metric."
        )
    inner = [[(a, b) for a, b in fold.inner if _can_score(data, b)] for fold in folds]
    outer = [(fold.train, fold.test) for fold in folds]
    fitted = _fit_all(contenders, data, [*outer, *(f for fs in inner for f in fs)], jobs, progress)

    def best(contender: Contender, among: list[Fold]) -> int:
        tried = [
            [_score(data, fold[1], output) for output in fitted[_key(fold)][contender.name]]
            for fold in among
        ]
        return best_position(np.mean(tried, axis=0), data.metric.name) if among else 0

    outputs = {
        c.name: [fitted[_key(f)][c.name][best(c, i)] for f, i in zip(outer, inner, strict=True)]
        for c in contenders
    }
    scores = {
        name: [_score(data, fold.test, output) for fold, output in zip(folds, kept, strict=True)]
        for name, kept in outputs.items()
    }
    settings = {c.name: c.candidates[best(c, outer)] for c in contenders}
    return Search(folds, pd.DataFrame(scores).rename_axis(index="fold"), outputs, settings)


@contextmanager
def quiet_single_thread() -> Iterator[None]:
    """Fit without the warnings of poor candidates, and without threads that fight for cores."""
    with warnings.catch_warnings(action="ignore"), _thread_pools().limit(limits=1):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _can_score(data: TrainingRows, rows: np.ndarray) -> bool:
    metric = data.metric
    return not metric.classes or len(metric.judged_classes(np.bincount(data.y[rows]))) > 0


def _score(data: TrainingRows, rows: np.ndarray, output: np.ndarray) -> float:
    if data.metric.name == "r2" and not (data.is_shuffled and np.ptp(data.y[rows])):
        # Against one group's or period's own small variance, R² would swing by thousands.
        return float(1 - np.square(data.y[rows] - output).mean() / (data.y.var() or 1))
    return data.metric(data.y[rows], output)


def _key(fold: Fold) -> tuple[bytes, bytes]:
    return fold[0].tobytes(), fold[1].tobytes()


def _fit_all(
    contenders: Sequence[Contender],
    data: TrainingRows,
    folds: list[Fold],
    jobs: int | None,
    progress: Progress | None,
) -> dict[tuple[bytes, bytes], Outputs]:
    alike: dict[bytes, list[Fold]] = {}
    for fold in {_key(fold): fold for fold in folds}.values():
        alike.setdefault(fold[0].tobytes(), []).append(fold)
    results = Parallel(jobs, return_as="generator", batch_size=1)(
        delayed(_fit)(contenders, data, same[0][0], [test for _, test in same])
        for same in alike.values()
    )
    fitted: dict[tuple[bytes, bytes], Outputs] = {}
    for done, (same, outputs) in enumerate(zip(alike.values(), results, strict=True), start=1):
        fitted.update(zip(map(_key, same), outputs, strict=True))
        if progress:
            progress(done, len(alike))
    return fitted


def _fit(
    contenders: Sequence[Contender], data: TrainingRows, train: np.ndarray, tests: list[np.ndarray]
) -> list[Outputs]:
    """Prepare these training rows once, fit every contender, and predict each set of test rows."""
    scored, y = np.concatenate(tests), data.y[train]
    cuts = np.cumsum([len(test) for test in tests])[:-1]
    pieces = {}
    with quiet_single_thread():
        encoder = clone(data.encoder)
        prepared = (
            encoder.fit_transform(data.matrix[train], y),
            encoder.transform(data.matrix[scored]),
        )
        for contender in contenders:
            X, X_new = prepared
            if contender.takes_frame and data.frame is not None:
                X, X_new = data.frame.iloc[train], data.frame.iloc[scored]
            trusted = not contender.is_own
            with config_context(skip_parameter_validation=trusted, assume_finite=trusted):
                outputs = _outputs(contender, X, y, X_new, data.metric)
            pieces[contender.name] = [np.split(output, cuts) for output in outputs]
    return [
        {name: [piece[n] for piece in split] for name, split in pieces.items()}
        for n in range(len(tests))
    ]


def _outputs(
    contender: Contender, X: object, y: np.ndarray, X_new: object, metric: Metric
) -> list[np.ndarray]:
    try:
        outputs = candidate_outputs(contender, X, y, X_new, metric)
    except (ValueError, TypeError) as error:
        if not contender.is_own:
            raise
        cause = " ".join(str(error).split())
        raise InputError(f"{contender.name!r} failed on a fold: {cause}") from error
    if not all(np.isfinite(output).all() for output in outputs):
        raise InputError(f"{contender.name!r} predicted values that are not finite numbers.")
    return outputs
