"""Who competes: the baseline, the course's models and the user's own, with an equal budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.model_selection import ParameterGrid

from fairfold import models
from fairfold.comparison.metrics import Metric
from fairfold.errors import InputError
from fairfold.models import Settings
from fairfold.tables.layout import find_name

TRIES = 4
FOREST_TREES = 50
FOREST_ROWS = 20_000
# Simplest first. Logistic regression precedes the linear classifier, which has no probabilities.
_ORDER = ("logistic", "linear", "naive Bayes", "tree", "kNN", "forest", "boosting")
# These knobs let one fit answer for all four candidates: see shortcuts.py.
_SHARED_KNOBS = {
    "kNN": ("n_neighbors", (5, 15, 2, 45)),
    "forest": ("min_samples_split", (2, 8, 24, 72)),
    "boosting": ("max_iter", (100, 60, 30, 10)),
}


@dataclass(frozen=True)
class Contender:
    """An unfitted model and the settings that it may try."""

    name: str
    estimator: BaseEstimator
    candidates: Sequence[Settings]
    is_own: bool = False

    @property
    def takes_frame(self) -> bool:
        """Whether it picks its columns by name, and so must get the frame unprepared."""
        parts = self.estimator.get_params().values() if self.is_own else ()
        return any(isinstance(part, ColumnTransformer) for part in parts)

    def build(self, settings: Settings, rows: int) -> BaseEstimator:
        """Return an unfitted model for this many training rows."""
        model = clone(self.estimator).set_params(**settings)
        if not self.is_own and self.name == "kNN":
            model.set_params(n_neighbors=min(model.n_neighbors, rows))
        if not self.is_own and self.name == "forest" and rows > FOREST_ROWS:
            model.set_params(max_samples=FOREST_ROWS)
        return model


def baseline(metric: Metric, positive: Any) -> BaseEstimator:
    """Return the best that can be done by this metric without looking at the features.

    A weaker baseline would lose to noise: any guess beats the F1 of "never", and any model that
    lands near the median beats the MAE of a skewed target's mean.
    """
    if not metric.classes:
        return DummyRegressor(strategy="median" if metric.name == "mae" else "mean")
    if metric.name != "f1":
        return DummyClassifier()
    if metric.classes == 2:
        return DummyClassifier(strategy="constant", constant=[positive])
    return DummyClassifier(strategy="stratified", random_state=0)


def line_up(
    metric: Metric,
    columns: int,
    include: Iterable[str] | None = None,
    own: Mapping[str, BaseEstimator] | Sequence[BaseEstimator] = (),
    candidates: Mapping[str, Any] | None = None,
) -> list[Contender]:
    """Return the contenders, simplest first; the user's own come last, in the order given."""
    shelf = models.classifiers() if metric.classes else models.regressors()
    wanted = _ORDER if include is None else [find_name(n, models.NAMES, "model") for n in include]
    if not isinstance(own, Mapping):
        kinds = [type(estimator).__name__ for estimator in own]
        names = [k if kinds.count(k) == 1 else f"{k} {n}" for n, k in enumerate(kinds, start=1)]
        own = dict(zip(names, own, strict=True))
    grids = {find_name(n, own, "model of yours"): grid for n, grid in (candidates or {}).items()}
    field = [Contender("baseline", baseline(metric, metric.positive), [{}])]
    field += [
        _course_model(n, shelf[n]["model"], columns) for n in _ORDER if n in shelf and n in wanted
    ]
    for name, estimator in own.items():
        taken = any(name == other.name for other in field)
        field.append(
            _own_model(f"your {name}" if taken else name, estimator, grids.get(name), metric)
        )
    if len(field) < 2:
        raise InputError("None of the models named can predict this target.")
    return field


def _course_model(name: str, estimator: BaseEstimator, columns: int) -> Contender:
    if name == "forest":
        # Twice the usual square root: on a narrow table, a split rarely finds the column it needs.
        share = min(0.7, 2 / columns**0.5)
        estimator.set_params(n_estimators=FOREST_TREES, max_features=share)
    if name == "boosting":
        # The histogram version of the lessons' boosting: five times quicker on 800 rows.
        is_classes = is_classifier(estimator)
        kind = HistGradientBoostingClassifier if is_classes else HistGradientBoostingRegressor
        estimator = kind(
            learning_rate=0.2, max_depth=3, min_samples_leaf=5, early_stopping=False, random_state=0
        )
    if name in _SHARED_KNOBS:
        knob, values = _SHARED_KNOBS[name]
        return Contender(name, estimator, [{knob: value} for value in values])
    tried = models.candidates(name, TRIES)
    return Contender(
        name, estimator, [{k.removeprefix("model__"): v for k, v in s.items()} for s in tried]
    )


def _own_model(name: str, estimator: BaseEstimator, grid: Any, metric: Metric) -> Contender:
    suits = is_classifier if metric.classes else is_regressor
    if not isinstance(estimator, BaseEstimator) or not suits(estimator):
        kind = "classifier" if metric.classes else "regressor"
        raise InputError(f"{name!r} must be a scikit-learn {kind} to predict this target.")
    tried = ParameterGrid(grid) if isinstance(grid, Mapping) else grid or [{}]
    if len(tried) > TRIES:
        raise InputError(f"{name!r} has {len(tried)} candidates; the equal budget is {TRIES}.")
    return Contender(name, estimator, list(tried), is_own=True)
