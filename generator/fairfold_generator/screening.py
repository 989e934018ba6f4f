"""Synthetic leaves on a screening line: two measurements each, and whether the leaf is sick."""

import numpy as np
import pandas as pd

FEATURES = ["spots", "yellowing"]
SICK_SHARE = 0.1


def screened_leaves(seed: int = 0, size: int = 3000) -> pd.DataFrame:
    """Return `size` leaves. Sick ones score higher on both measurements, with a wide overlap."""
    rng = np.random.default_rng(seed)
    sick = rng.random(size) < SICK_SHARE
    return pd.DataFrame(
        {
            "spots": rng.normal(40 + 11 * sick, 8).round(1),
            "yellowing": rng.normal(30 + 6 * sick, 6).round(1),
            "sick": sick.astype(int),
        }
    )


def files() -> dict[str, pd.DataFrame]:
    return {"leaf_screening.csv": screened_leaves()}
