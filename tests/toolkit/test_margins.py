import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import make_moons
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.svm import SVC

from fairfold.margins import corrected_margin, holm, pairwise_margins, plain_margin
from fairfold.scoring import fold_scores


def test_reproduces_scikit_learns_published_comparison():
    X, y = make_moons(noise=0.352, random_state=1, n_samples=100)
    models = {kernel: SVC(kernel=kernel, random_state=0) for kernel in ("rbf", "linear")}
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    scores = fold_scores(models, X, y, folds, "roc_auc")
    differences = scores["rbf"] - scores["linear"]
    corrected, plain = corrected_margin(differences, 1 / 9), plain_margin(differences)
    assert (round(corrected.t, 3), round(corrected.p_one_sided, 3)) == (0.750, 0.227)
    assert (round(plain.t, 3), round(plain.p_one_sided, 3)) == (2.611, 0.005)
    assert plain.proven and not corrected.proven


def test_the_example_by_hand():
    gap = plain_margin([5.2, 6.7, 5.0, 5.0, 4.4])
    assert [round(x, 1) for x in (gap.delta, gap.spread, gap.margin)] == [5.3, 0.9, 1.1]
    assert gap.folds_won == 5


def test_the_plain_margin_is_scipys_paired_test():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    gap, oracle = plain_margin(first - second), stats.ttest_rel(first, second)
    assert gap.p == pytest.approx(oracle.pvalue)
    assert gap.delta + gap.margin == pytest.approx(oracle.confidence_interval().high)


def test_differences_without_spread():
    assert (plain_margin([0, 0, 0]).p, plain_margin([0, 0, 0]).proven) == (1, False)
    assert (plain_margin([-2, -2]).p, plain_margin([-2, -2]).p_one_sided) == (0, 1)


@pytest.mark.parametrize("differences", [[], [1.0], [1.0, np.nan], [[1, 2], [3, 4]]])
def test_unusable_differences_are_refused(differences):
    with pytest.raises(ValueError, match="at least two finite"):
        plain_margin(differences)


def test_holm_steps_down_and_never_passes_one():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]).tolist() == [1, 1]


def test_a_pair_that_passes_alone_can_fail_among_all_pairs():
    scores = pd.DataFrame({"a": [4, 2, 3, 1, 5], "b": [0] * 5, "c": [9, -9, 8, -8, 0], "d": 0})
    pairs = pairwise_margins(scores, test_ratio=0).set_index(["first", "second"])
    assert len(pairs) == 6
    assert pairs.loc[("a", "b"), "p"] < 0.05
    assert not pairs["proven"].any()
