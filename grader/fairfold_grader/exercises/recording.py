"""Record which rows each scikit-learn estimator fits, transforms and predicts during a call.

The classes are watched rather than the objects, so that clones, pipelines, searches and
estimators that the student makes inside the function are all seen.
"""

import functools
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from joblib import parallel_config

WATCHED = {
    "scaler": {"preprocessing": ["StandardScaler", "MinMaxScaler", "RobustScaler"]},
    "imputer": {"impute": ["SimpleImputer"]},
    "selector": {"feature_selection": ["SelectKBest", "SelectPercentile"]},
    "model": {
        "dummy": ["DummyClassifier", "DummyRegressor"],
        "linear_model": ["LinearRegression", "LogisticRegression", "Ridge", "RidgeClassifier"],
        "naive_bayes": ["GaussianNB"],
        "neighbors": ["KNeighborsClassifier", "KNeighborsRegressor"],
        "tree": ["DecisionTreeClassifier", "DecisionTreeRegressor"],
        "ensemble": [
            f"{family}{task}"
            for family in ("RandomForest", "GradientBoosting", "HistGradientBoosting")
            for task in ("Classifier", "Regressor")
        ],
    },
}
ACTIONS = {
    "fit": ["fit"],
    "transform": ["transform"],
    "fit_transform": ["fit", "transform"],
    "predict": ["predict"],
    "predict_proba": ["predict"],
    "decision_function": ["predict"],
}
UNKNOWN = -1


@dataclass(frozen=True)
class Step:
    """One use of an estimator. `rows` are positions in the watched table."""

    role: str  # a key of WATCHED
    action: str  # fit, transform or predict
    rows: frozenset[int]
    estimator: int  # the same for every use of one object
    kind: str  # the class's name
    setting: int  # the same for objects of one class with equal parameters


class RowFinder:
    """Knows a row by any fractional value that no other row holds, whatever its index says."""

    def __init__(self, table: Any) -> None:
        self._owner: dict[float, int] = {}
        self.learn(table, list(range(len(table))))

    def learn(self, table: Any, rows: list[int]) -> None:
        values = _numbers(table)
        if len(values) != len(rows):
            return
        places = np.nonzero(np.isfinite(values) & (values != np.round(values)))
        for place, value in zip(places[0].tolist(), values[places].tolist(), strict=True):
            if self._owner.setdefault(value, rows[place]) != rows[place]:
                self._owner[value] = UNKNOWN

    def find(self, table: Any) -> list[int]:
        owners = (
            (self._owner.get(value, UNKNOWN) for value in row) for row in _numbers(table).tolist()
        )
        return [next((row for row in found if row != UNKNOWN), UNKNOWN) for found in owners]


def _numbers(table: Any) -> np.ndarray:
    if hasattr(table, "toarray"):
        table = table.toarray()
    if isinstance(table, np.ndarray) and table.ndim == 2 and table.dtype.kind == "f":
        return table
    return pd.DataFrame(table).infer_objects().select_dtypes("number").to_numpy(dtype=float)


class Recorder:
    def __init__(self, table: Any) -> None:
        self.steps: list[Step] = []
        self._finder = RowFinder(table)
        self._estimators: dict[int, tuple[int, object]] = {}
        self._settings: dict[str, int] = {}
        self._inside = False

    def watching(self, role: str, method: Callable[..., Any]) -> Callable[..., Any]:
        actions = ACTIONS[method.__name__]

        @functools.wraps(method)
        def watched(estimator: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
            # A forest's own trees are not the student's doing.
            if self._inside:
                return method(estimator, X, *args, **kwargs)
            self._inside = True
            try:
                result = method(estimator, X, *args, **kwargs)
            finally:
                self._inside = False
            rows = self._finder.find(X)
            if "transform" in actions:
                self._finder.learn(result, rows)
            self._note(estimator, role, actions, frozenset(rows) - {UNKNOWN})
            return result

        return watched

    def _note(self, estimator: Any, role: str, actions: list[str], rows: frozenset[int]) -> None:
        kind = type(estimator).__name__
        # Holding the object keeps its id from being reused.
        serial, _ = self._estimators.setdefault(id(estimator), (len(self._estimators), estimator))
        parameters = f"{kind}{estimator.get_params(deep=False)}"
        setting = self._settings.setdefault(parameters, len(self._settings))
        self.steps += [Step(role, action, rows, serial, kind, setting) for action in actions]


@contextmanager
def recording(table: Any) -> Iterator[list[Step]]:
    """Yield a list that fills with the steps taken on rows of `table`."""
    recorder = Recorder(table)
    methods = [
        (role, cls, name, inspect.getattr_static(cls, name, None))
        for role, modules in WATCHED.items()
        for module, classes in modules.items()
        for cls in (pkgutil.resolve_name(f"sklearn.{module}:{name}") for name in classes)
        for name in ACTIONS
    ]
    with ExitStack() as stack:
        # Work sent to other processes by `n_jobs` would go unseen.
        stack.enter_context(parallel_config(backend="sequential"))
        for role, cls, name, method in methods:
            if inspect.isfunction(method):
                stack.enter_context(mock.patch.object(cls, name, recorder.watching(role, method)))
        yield recorder.steps
