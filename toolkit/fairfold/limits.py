"""Dial up a fault in the data, and measure the claimed score beside the real one."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from fairfold.features import RatioToMedian
from fairfold.models import classifiers
from fairfold_generator.boards import full_board
from fairfold_generator.faults import city_board, noise_table, with_complaints

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
KEPT_COLUMNS = 20


def complaint_scores(ads: pd.DataFrame, reported: float, seed: int = 0) -> dict[str, float]:
    """Return logistic regression's F1 with the column of complaints: claimed, and on new ads."""
    model = classifiers(["logistic"])["logistic"]
    X, y = with_complaints(ads, reported, seed).drop(columns="is_fraud"), ads["is_fraud"]
    new = full_board(seed + 1, 3000).assign(complaints=0)
    return {
        "claimed": cross_val_score(model, X, y, cv=FOLDS, scoring="f1").mean(),
        "real": f1_score(new["is_fraud"], model.fit(X, y).predict(new[X.columns])),
    }


def selection_scores(columns: int, seed: int = 0) -> dict[str, float]:
    """Return naive Bayes's accuracy on noise, with columns selected before or inside the folds."""
    X, y = noise_table(seed, columns=columns)
    selector = SelectKBest(k=KEPT_COLUMNS)
    before = cross_val_predict(GaussianNB(), selector.fit_transform(X, y), y, cv=FOLDS)
    inside = cross_val_predict(make_pipeline(selector, GaussianNB()), X, y, cv=FOLDS)
    return {"before the split": np.mean(before == y), "inside the folds": np.mean(inside == y)}


def _forecasts(
    models: Mapping[str, BaseEstimator], time: np.ndarray, y: np.ndarray, held_out: np.ndarray
) -> pd.DataFrame:
    """Fit each model on the time alone, without the rows of a mask, and predict those rows."""
    X = time[:, None]
    fitted = {name: clone(model).fit(X[~held_out], y[~held_out]) for name, model in models.items()}
    return pd.DataFrame(
        {"real": y[held_out]} | {name: m.predict(X[held_out]) for name, m in fitted.items()},
        index=time[held_out],
    )


def both_holdouts(
    models: Mapping[str, BaseEstimator], time: np.ndarray, y: np.ndarray, years: int, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """Return forecasts for the last `years` calendar years, and for as many rows at random."""
    last = time >= np.floor(time.max()) + 1 - years
    masks = {"forward": last, "shuffled": np.random.default_rng(seed).permutation(last)}
    return {split: _forecasts(models, time, y, mask) for split, mask in masks.items()}


def forecast_errors(forecasts: Mapping[str, pd.DataFrame]) -> pd.Series:
    """Return the MAEs of `both_holdouts`, by split and model."""
    misses = {s: f.drop(columns="real").sub(f["real"], axis=0) for s, f in forecasts.items()}
    return pd.concat({split: table.abs().mean() for split, table in misses.items()})


def city_errors(cities: int, sizes: Sequence[int], seed: int = 0) -> pd.DataFrame:
    """Return the average miss, as a share of the price, of a linear model of the log price.

    There is a row for each size of a sample from the first `cities` cities. The columns are the
    cross-validated claim, the real miss over the whole country, and that in each city.
    """
    country = city_board(seed + 1, 2000)
    X_country = pd.get_dummies(country.drop(columns="price"), dtype=float)
    sample = city_board(seed, max(sizes), cities)
    encoded = pd.get_dummies(sample, dtype=float).reindex(columns=X_country.columns, fill_value=0)
    errors = {}
    for size in sizes:
        X, price = encoded.to_numpy()[:size], sample["price"].to_numpy()[:size]
        claimed = np.exp(cross_val_predict(LinearRegression(), X, np.log(price), cv=5)) / price
        model = LinearRegression().fit(X, np.log(price))
        miss = abs(np.exp(model.predict(X_country.to_numpy())) / country["price"] - 1)
        by_city = miss.groupby(country["city"], sort=False).mean()
        errors[size] = {"claimed": abs(claimed - 1).mean(), "real": miss.mean(), **by_city}
    return pd.DataFrame(errors).T


def ratio_score(model: BaseEstimator, ads: pd.DataFrame, by: Sequence[str]) -> float:
    """Return the model's F1 given the price ÷ its in-fold median `by` those columns, if any."""
    model = make_pipeline(RatioToMedian("price", by), model) if by else model
    X, y = ads.drop(columns="is_fraud"), ads["is_fraud"]
    return cross_val_score(model, X, y, cv=FOLDS, scoring="f1").mean()
