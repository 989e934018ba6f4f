"""Two synthetic boards of used-phone ads, some of them fraud."""

import numpy as np
import pandas as pd

FLIP_CHANCE = 0.052
# No model can expect more on the two-feature board: the flipped labels are pure chance.
ACCURACY_CEILING = 1 - FLIP_CHANCE
TWO_FEATURES = ["discount", "account_age_days"]

BASE_PRICES = {"Pebble": 4_000, "Corvo": 12_000, "Lumina": 30_000}
NEWEST_YEAR = 2024


def fraud_rule(discount: np.ndarray, account_age_days: np.ndarray) -> np.ndarray:
    """Say which ads of the two-feature board are fraud, before any label is flipped."""
    return ((discount > 40) & (account_age_days < 120)) | (discount > 51)


def two_feature_board(seed: int = 0, size: int = 300) -> pd.DataFrame:
    """Return ads with `discount` (percent), `account_age_days` and `is_fraud`.

    A deep discount is fraud, and so is a fairly deep one from a young account. Each label then
    flips with probability 0.052, so the best expected accuracy is 94.8%, and always answering
    "honest" earns 78.65%.
    """
    rng = np.random.default_rng(seed)
    discount = rng.uniform(-10, 60, size)
    age = rng.uniform(0, 365, size)
    is_fraud = fraud_rule(discount, age) ^ (rng.random(size) < FLIP_CHANCE)
    return pd.DataFrame(
        {"discount": discount, "account_age_days": age, "is_fraud": is_fraud.astype(int)}
    )


def full_board(seed: int = 0, size: int = 1200, fraud_share: float = 1 / 6) -> pd.DataFrame:
    """Return ads with seven features, of which exactly `round(size * fraud_share)` are fraud.

    A fraud asks 35 to 55% of the phone's usual price, and tends to come from a younger account.
    The number of photos is pure noise.
    """
    if not 0 <= fraud_share <= 1:
        raise ValueError(f"fraud_share must be between 0 and 1, not {fraud_share}")
    rng = np.random.default_rng(seed)
    is_fraud = rng.permutation(size) < round(size * fraud_share)
    brand = rng.integers(len(BASE_PRICES), size=size)
    years_old = rng.integers(0, 5, size)
    memory_step = rng.integers(0, 4, size)
    condition = rng.integers(1, 6, size)
    photos = rng.integers(1, 9, size)
    account_age = np.ceil(rng.exponential(np.where(is_fraud, 140, 400)))
    usual_price = (
        np.array(list(BASE_PRICES.values()))[brand]
        * 0.75**years_old
        * 1.05 ** (memory_step - 1)
        * (1 + 0.03 * (condition - 3))
        * np.exp(rng.normal(0, 0.08, size))
    )
    price = usual_price * np.where(is_fraud, rng.uniform(0.35, 0.55, size), 1)
    return pd.DataFrame(
        {
            "brand": np.array(list(BASE_PRICES))[brand],
            "year": NEWEST_YEAR - years_old,
            "memory_gb": 64 * 2**memory_step,
            "condition": condition,
            "photos": photos,
            "account_age_days": account_age.astype(int),
            "price": price.round(-1).astype(int),
            "is_fraud": is_fraud.astype(int),
        }
    )


def files() -> dict[str, pd.DataFrame]:
    """Return the shipped tables, by their path under data/."""
    return {"phone_board.csv": full_board()}
