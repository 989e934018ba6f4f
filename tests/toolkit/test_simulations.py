import numpy as np
import pandas as pd
import pytest

from fairfold.margins import pairwise_margins
from fairfold.simulations import (
    candidate_hits,
    equal_model_scores,
    false_winner_rates,
    winners_curse,
)


def test_repeats_fool_the_plain_margin_and_not_the_corrected_one():
    rates = false_winner_rates(equal_model_scores(simulations=300))
    assert rates.loc[1, "plain"] < 0.15
    assert rates.loc[5, "plain"] > 0.35
    assert rates["corrected"].max() < 0.08


def test_the_rates_count_what_pairwise_margins_claims():
    scores = np.random.default_rng(0).normal(size=(60, 5, 4)) + np.array([0, 0, 1, 2])
    tables = [pairwise_margins(pd.DataFrame(table), 1 / 4) for table in scores]
    rates = false_winner_rates(scores).loc[1]
    assert rates["holm"] == np.mean([pairs["proven"].any() for pairs in tables])
    assert rates["corrected"] == np.mean([pairs["p"].min() < 0.05 for pairs in tables])
    assert 0 < rates["holm"] < rates["holm_winner_only"] < rates["corrected"]


def test_the_curse_grows_with_candidates_and_shrinks_with_rows():
    hits = candidate_hits()
    small, large = winners_curse(hits, 60), winners_curse(hits, 240)
    assert small.loc[1, "inflation"] == pytest.approx(0, abs=0.004)
    assert small.loc[24, "inflation"] > small.loc[3, "inflation"] > 0
    assert small.loc[24, "inflation"] > 1.5 * large.loc[24, "inflation"] > 0
    assert large.loc[24, "fresh"] > large.loc[1, "fresh"]


def test_the_best_of_two_coins_gains_what_theory_says():
    hits = np.random.default_rng(0).random((20, 20_000)) < 0.5
    expected = np.sqrt(0.25 / 100 / np.pi)
    curse = winners_curse(hits, selection_rows=100, candidates=2, repeats=4000)
    assert curse.loc[2, "inflation"] == pytest.approx(expected, abs=0.003)
