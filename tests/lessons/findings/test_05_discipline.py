import pandas as pd
from sklearn import config_context
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from fairfold.labs.discipline import INNER_FOLDS, scores_by_seed, upsets
from fairfold.models import candidates, classifiers, two_feature_classifiers
from fairfold.tuning import scores_by_budget
from fairfold_generator.boards import TWO_FEATURES, full_board, two_feature_board
from tests.lessons.findings.seeds import assert_findings_hold

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def on_data_and_metric(X, y, established):
    knn = KNeighborsClassifier()
    accuracy = cross_val_score(knn, X, y, cv=FOLDS).mean()
    easier = cross_val_score(knn, X[established], y[established], cv=FOLDS).mean()
    f1 = cross_val_score(knn, X, y, cv=FOLDS, scoring="f1").mean()
    return {
        "dropping young accounts drops most fraud": y[established].sum() < y.sum() / 2,
        "and raises the accuracy": easier > accuracy + 0.03,
        "F1 is far below accuracy": f1 < accuracy - 0.2,
    }


def on_splits(seed):
    board = two_feature_board(seed, 1000)
    pair = two_feature_classifiers(["tree", "logistic"])
    scores = scores_by_seed(pair, board[TWO_FEATURES].to_numpy(), board.is_fraud.to_numpy())
    upset = upsets(scores)
    return {
        "the tree is stronger": scores.tree.mean() > scores.logistic.mean(),
        "among five seeds a lucky logistic keeps up": upset[:5, :5].any(),
        "a shared split gives fewer upsets": upset.diagonal().mean() < upset.mean(),
        "the scores rise and fall together": scores.tree.corr(scores.logistic) > 0.3,
    }


def on_budget(X, y):
    # kNN and naive Bayes are far behind at every budget, and move none of these ranks.
    names = ["logistic", "tree", "forest", "boosting"]
    models = {
        name: model.set_params(prepare=StandardScaler() if name == "logistic" else "passthrough")
        for name, model in classifiers(names, trees=20).items()
    }
    table = scores_by_budget(models, {n: candidates(n, 4) for n in names}, X, y, FOLDS, INNER_FOLDS)
    means = table.pivot_table("score", "model", "tries")
    ranks, gain = means.rank(ascending=False), means[4] - means[1]
    split = table[table.fold == 0].pivot_table("score", "model", "tries")
    return {
        "on one split a tuned forest beats untuned boosting": split[4].forest > split[1].boosting,
        "and loses to tuned boosting": split[4].boosting > split[4].forest,
        "boosting goes from behind to first": ranks[1].boosting > 2 and ranks[4].boosting == 1,
        "the tree falls in rank": ranks[4].tree > ranks[1].tree,
        "though its score hardly moves": abs(gain.tree) < 0.01,
        "tuning the forest alone makes it first": means[4].forest > means[1].max(),
    }


def findings(seed):
    ads = full_board(seed)
    y = ads.pop("is_fraud").to_numpy()
    X = pd.get_dummies(ads, dtype=float).to_numpy()
    established = ads.account_age_days.to_numpy() > 180
    return on_data_and_metric(X, y, established) | on_splits(seed) | on_budget(X, y)


def test_the_findings_hold_on_other_seeds():
    with config_context(skip_parameter_validation=True, assume_finite=True):
        assert_findings_hold(findings)
