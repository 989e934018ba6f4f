"""Synthetic tables with a fault that no choice of model repairs."""

import numpy as np
import pandas as pd

from fairfold_generator.boards import full_board

STRAY_COMPLAINT_CHANCE = 0.01
# What the same phone costs in each invented city, beside its price in the capital.
PRICE_LEVELS = {"Capital": 1.0, "Port": 0.92, "Lake": 0.84, "Mill": 0.76, "Hill": 0.68}


def with_complaints(ads: pd.DataFrame, reported: float = 0.9, seed: int = 0) -> pd.DataFrame:
    """Add the `complaints` that each ad had drawn a month after it was posted.

    A fraud is complained about with probability `reported`, or as rarely as an honest ad if that
    is more.
    """
    rng = np.random.default_rng(seed)
    chance = np.maximum(reported * ads["is_fraud"], STRAY_COMPLAINT_CHANCE)
    return ads.assign(complaints=(rng.random(len(ads)) < chance) * rng.integers(1, 4, len(ads)))


def noise_table(
    seed: int = 0, rows: int = 100, columns: int = 5000
) -> tuple[np.ndarray, np.ndarray]:
    """Return random features, and random labels that are half 0 and half 1 and ignore them."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)), rng.permutation(rows) % 2


def city_board(seed: int = 0, size: int = 1200, cities: int = len(PRICE_LEVELS)) -> pd.DataFrame:
    """Return honest ads, in equal numbers from the first `cities` cities, which are the dearest."""
    ads = full_board(seed, size, fraud_share=0).drop(columns="is_fraud")
    ads.insert(0, "city", np.resize(list(PRICE_LEVELS)[:cities], size))
    return ads.assign(price=(ads["price"] * ads["city"].map(PRICE_LEVELS)).round(-1).astype(int))
