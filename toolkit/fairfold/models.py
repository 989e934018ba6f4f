"""The course's seven models and the baseline, as unfitted scikit-learn pipelines.

Every pipeline has two steps, "prepare" and "model", so whatever is learnt from the data (means,
spreads, category lists) is learnt inside the fold that fits it.
"""

from collections.abc import Iterable
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Settings = dict[str, Any]

# Simplest first: the order in which a tie is broken.
NAMES = ("baseline", "linear", "logistic", "naive Bayes", "kNN", "tree", "forest", "boosting")

# Ridge with this penalty is plain least squares, but has a knob to tune. As a classifier it is
# linear regression on 0 and 1, cut at one half.
NO_PENALTY = 1e-8

_CLASSIFIERS = {
    "baseline": DummyClassifier(),
    "linear": RidgeClassifier(alpha=NO_PENALTY, solver="svd"),
    "logistic": LogisticRegression(max_iter=1000),
    "naive Bayes": GaussianNB(),
    "kNN": KNeighborsClassifier(),
    "tree": DecisionTreeClassifier(random_state=0),
    "forest": RandomForestClassifier(random_state=0),
    "boosting": GradientBoostingClassifier(random_state=0),
}
_REGRESSORS = {
    "baseline": DummyRegressor(),
    "linear": Ridge(alpha=NO_PENALTY, solver="svd"),
    "kNN": KNeighborsRegressor(),
    "tree": DecisionTreeRegressor(random_state=0),
    "forest": RandomForestRegressor(random_state=0),
    "boosting": GradientBoostingRegressor(random_state=0),
}
_TWO_FEATURE_SETTINGS: dict[str, Settings] = {
    "logistic": {"C": 10},
    "tree": {"max_depth": 4, "min_samples_leaf": 3},
    "forest": {"n_estimators": 50, "min_samples_leaf": 3},
    "boosting": {"n_estimators": 60, "max_depth": 2, "min_samples_leaf": 3},
}

MAX_TRIES = 6
# The first value is the model's default, so one try means "as is".
_KNOBS: dict[str, tuple[str, tuple[Any, ...]]] = {
    "linear": ("alpha", (NO_PENALTY, 10, 100, 1, 1000, 0.1)),
    "logistic": ("C", (1, 100, 0.1, 10, 0.01, 1000)),
    "naive Bayes": ("var_smoothing", (1e-9, 1e-3, 1e-1, 1e-6, 1e-2, 1)),
    "kNN": ("n_neighbors", (5, 1, 15, 3, 9, 31)),
    "tree": ("max_depth", (None, 4, 8, 6, 2, 12)),
    "forest": ("max_features", ("sqrt", 1.0, 0.5, 0.75, 0.6, 0.15)),
    "boosting": ("learning_rate", (0.1, 0.3, 0.03, 0.5, 0.2, 0.05)),
}


def preparation(scale: bool = True) -> ColumnTransformer:
    """Return a step that one-hot encodes a frame's text and, if asked, standardises its numbers.

    >>> import pandas as pd
    >>> ads = pd.DataFrame({"brand": ["a", "b"], "price": [10, 30]})
    >>> preparation().fit_transform(ads).tolist()
    [[1.0, 0.0, -1.0], [0.0, 1.0, 1.0]]
    """
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return ColumnTransformer(
        [("text", encoder, make_column_selector(dtype_exclude="number"))],
        remainder=StandardScaler() if scale else "passthrough",
        verbose_feature_names_out=False,
    )


def classifiers(
    names: Iterable[str] = NAMES, scale: bool | None = None, trees: int = 100
) -> dict[str, Pipeline]:
    """Return classifiers for a frame, by name, with scikit-learn's default settings.

    `scale=None` is "as is": only logistic regression, which otherwise converges badly, gets
    standardised numbers. True scales for every model, and False for none. `trees` is the size of
    the forest and of boosting.

    >>> list(classifiers(["baseline", "tree"]))
    ['baseline', 'tree']
    """
    return {
        name: _pipeline(
            preparation(name == "logistic" if scale is None else scale),
            _estimator(_CLASSIFIERS, name, trees),
        )
        for name in names
    }


def regressors(
    names: Iterable[str] = tuple(_REGRESSORS), scale: bool = False, trees: int = 100
) -> dict[str, Pipeline]:
    """Return regressors for a frame, by name. Logistic regression and naive Bayes have none.

    >>> list(regressors())
    ['baseline', 'linear', 'kNN', 'tree', 'forest', 'boosting']
    """
    return {
        name: _pipeline(preparation(scale), _estimator(_REGRESSORS, name, trees)) for name in names
    }


def two_feature_classifiers(
    names: Iterable[str] = NAMES, scale: bool = True
) -> dict[str, Pipeline]:
    """Return small classifiers for the two-feature board. They take arrays or numeric frames.

    Logistic regression has C = 10, kNN 5 neighbours, the tree depth 4, the forest 50 trees and
    boosting 60 trees of depth 2; every leaf holds at least 3 rows.

    >>> two_feature_classifiers()["tree"]["model"].max_depth
    4
    """
    return {
        name: _pipeline(
            StandardScaler() if scale else "passthrough",
            _estimator(_CLASSIFIERS, name).set_params(**_TWO_FEATURE_SETTINGS.get(name, {})),
        )
        for name in names
    }


def candidates(name: str, tries: int = 4) -> list[Settings]:
    """Return `tries` settings of a model's main knob, for a pipeline's `set_params`.

    The lists were fixed in advance, and a longer one starts with the shorter, so equal `tries`
    is an equal budget. The baseline has nothing to tune.

    >>> candidates("kNN", 2)
    [{'model__n_neighbors': 5}, {'model__n_neighbors': 1}]
    """
    if not 1 <= tries <= MAX_TRIES:
        raise ValueError(f"tries must be from 1 to {MAX_TRIES}, not {tries}")
    if name == "baseline":
        return [{}]
    if name not in _KNOBS:
        raise ValueError(f"No model is called {name!r}. Choose from: {', '.join(NAMES)}")
    knob, values = _KNOBS[name]
    return [{f"model__{knob}": value} for value in values[:tries]]


def _estimator(shelf: dict[str, BaseEstimator], name: str, trees: int = 100) -> BaseEstimator:
    if name not in shelf:
        raise ValueError(f"No model is called {name!r} here. Choose from: {', '.join(shelf)}")
    estimator = clone(shelf[name])
    return estimator.set_params(n_estimators=trees) if name in ("forest", "boosting") else estimator


def _pipeline(prepare: Any, model: BaseEstimator) -> Pipeline:
    return Pipeline([("prepare", prepare), ("model", model)])
