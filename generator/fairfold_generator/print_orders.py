"""Synthetic orders at a 3D-printing shop, and the minutes that each took."""

import random

import pandas as pd

FEATURES = ["height_cm", "colors", "plastic_cm3"]
JAM_CHANCE = 0.06
JAM_MINUTES = 12


def print_orders(seed: int = 19, size: int = 300, prefix: str = "tr") -> pd.DataFrame:
    """Return `size` orders. The time follows the plastic and the colours, with noise and jams."""
    # Python promises the same stream from `random.Random` in every version; NumPy does not.
    rng = random.Random(seed)
    rows = []
    for number in range(1, size + 1):
        height, colors = rng.randint(3, 12), rng.randint(1, 4)
        plastic = height * (3 if colors >= 3 else 2) + rng.randint(-4, 4)
        minutes = 8 + plastic + 3 * (colors - 1) + rng.randint(-3, 3)
        minutes += JAM_MINUTES * (rng.random() < JAM_CHANCE)
        rows.append((f"{prefix}{number:04d}", height, colors, plastic, minutes))
    return pd.DataFrame(rows, columns=["order_id", *FEATURES, "minutes"])


def files() -> dict[str, pd.DataFrame]:
    final = print_orders(21, 100, "final")
    four = {"order": [1, 2, 3, 4], "real": [20, 30, 40, 50], "predicted": [22, 27, 39, 65]}
    return {
        "print_orders/four_orders.csv": pd.DataFrame(four),
        "print_orders/train.csv": print_orders(),
        "print_orders/earlier_check.csv": print_orders(20, 100, "new"),
        "print_orders/final.csv": final.assign(minutes="?"),
        "print_orders/final_answers.csv": final[["order_id", "minutes"]],
    }
