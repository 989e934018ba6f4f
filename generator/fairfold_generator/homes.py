"""Synthetic monthly electricity readings: several for each house of a made-up town."""

import numpy as np
import pandas as pd

FEATURES = ["floor_area", "residents", "heating", "insulation", "outdoor_temp"]
# Units of electricity for each degree of cold and 100 square metres.
HEATING = {"gas": 2, "heat pump": 16, "electric": 42}


def homes(seed: int = 0, size: int = 200, sample: int = 0, readings: int = 4) -> pd.DataFrame:
    """Return `readings` months for each of `size` houses.

    `seed` makes the town, and `sample` picks other houses from the same town. Each household has
    habits of its own that no column shows, and `bill` is worked out from the target, `kwh`.
    """
    town = np.random.default_rng(seed)
    appetite, tariff = town.uniform(0.7, 1.4), town.uniform(0.2, 0.35)
    rng = np.random.default_rng([seed, sample + 1])
    houses = pd.DataFrame(
        {
            "house": [f"H{sample * size + number + 1:04d}" for number in range(size)],
            "floor_area": rng.uniform(40, 200, size).round(1),
            "residents": rng.integers(1, 6, size),
            "heating": rng.choice(list(HEATING), size),
            "insulation": rng.integers(1, 6, size),
        }
    )
    habits = np.repeat(rng.uniform(-130, 130, size), readings)
    surveyed = np.repeat(rng.random(size) > 0.15, readings)
    table = houses.loc[houses.index.repeat(readings)].reset_index(drop=True)
    table["outdoor_temp"] = rng.uniform(2, 24, len(table)).round(1)
    cold = (16 - table["outdoor_temp"]).clip(lower=0) * table["floor_area"] / 100
    heat = table["heating"].map(HEATING) * cold * (1.3 - 0.1 * table["insulation"])
    rest = 160 + 1.2 * table["floor_area"] + 45 * table["residents"] + habits
    kwh = (appetite * (heat + rest + rng.normal(0, 15, len(table)))).round()
    bill = 9 + tariff * kwh * rng.uniform(0.98, 1.02, len(table))
    return table.assign(
        insulation=table["insulation"].where(surveyed), bill=bill.round(2), kwh=kwh.astype(int)
    )
