import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from fairfold.comparison.contenders import TRIES, Contender, line_up
from fairfold.comparison.metrics import Metric
from fairfold.comparison.search import TrainingRows, search
from fairfold.comparison.shortcuts import candidate_outputs, model_output
from fairfold.comparison.splits import Structure, nested_folds
from tests.compare.samples import plain_table


def arrays(rows, classes):
    table = plain_table(rows, classes)
    return table[list("abc")].to_numpy(), table["y"].to_numpy()


def test_the_budget_is_equal():
    assert {len(c.candidates) for c in line_up(Metric("f1", 2), 3)[1:]} == {TRIES}


@pytest.mark.parametrize("metric", [Metric("mae"), Metric("roc_auc", 2), Metric("accuracy", 5)])
def test_one_fit_answers_as_each_candidates_own_would(metric):
    X, y = arrays(200, metric.classes)
    for contender in line_up(metric, 3, ["kNN", "boosting", "forest"])[1:]:
        shared = candidate_outputs(contender, X[:150], y[:150], X[150:], metric)
        for settings, output in zip(contender.candidates, shared, strict=True):
            model = contender.build(settings, 150).fit(X[:150], y[:150])
            own = model_output(model, X[150:], metric)
            if contender.name != "forest":
                assert output == pytest.approx(own)
            elif metric.name != "accuracy":  # Other random draws, so only alike.
                assert np.corrcoef(output.ravel(), own.ravel())[0, 1] > 0.95
            else:
                assert np.mean(output == own) > 0.6


def test_a_cut_tree_is_the_tree_grown_with_that_limit():
    X, y = arrays(400, 0)
    forest = Contender(
        "forest", RandomForestRegressor(1), [{"min_samples_split": n} for n in (2, 40, 500)]
    )
    outputs = candidate_outputs(forest, X[:300], y[:300], X[300:], Metric("mae"))
    drawn = np.bincount(np.random.RandomState(0).randint(300, size=300), minlength=300)
    for limit, output in zip((40, 500), outputs[1:], strict=True):
        tree = DecisionTreeRegressor(min_samples_split=limit, random_state=0)
        assert output == pytest.approx(tree.fit(X[:300], y[:300], drawn).predict(X[300:]))


def test_fold_scores_are_those_of_a_nested_grid_search():
    X, y = arrays(150, 0)
    metric = Metric("mae")
    contenders = line_up(metric, 3, ["tree", "kNN"])
    folds = nested_folds(Structure(150), None, np.random.default_rng(0))
    found = search(contenders, TrainingRows(X, y, StandardScaler(), metric, True), folds)
    for contender in contenders[1:]:
        pipeline = Pipeline([("scale", StandardScaler()), ("m", clone(contender.estimator))])
        grid = [{f"m__{k}": [v] for k, v in s.items()} for s in contender.candidates]
        for fold, ours in zip(folds, found.scores[contender.name], strict=True):
            inner = [tuple(fold.train.searchsorted(rows) for rows in f) for f in fold.inner]
            tuned = GridSearchCV(pipeline, grid, cv=inner, scoring="neg_mean_absolute_error")
            tuned.fit(X[fold.train], y[fold.train])
            assert ours == pytest.approx(-tuned.score(X[fold.test], y[fold.test]))
