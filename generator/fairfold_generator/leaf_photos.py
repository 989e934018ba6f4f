"""Synthetic photos of leaves: several shots of each leaf, several leaves in each greenhouse.

A row holds one photo's labels and all that `leaf_drawing.draw_photos` needs to paint it. A
greenhouse has a bench colour, a variety of plant and a risk of sickness; a leaf has a shape and a
green near its variety's; a shot has an angle and a light. Only yellowing and spots depend on being
sick. The risk is independent of the bench and the variety.
"""

import numpy as np
import pandas as pd

# Sickness spreads, so a greenhouse has either an outbreak or a few stray cases.
RISKS = (0.1, 0.9)
BENCH = ["bench_red", "bench_green", "bench_blue"]
VARIETY = ["usual_length", "usual_width", "usual_blue"]


def leaf_photos(
    seed: int = 0, greenhouses: int = 30, leaves: int = 10, shots: int = 5
) -> pd.DataFrame:
    """Return `shots` photos of each of `leaves` leaves in each of `greenhouses` greenhouses."""
    rng = np.random.default_rng(seed)
    return _shoot(rng, _grow(rng, _build(rng, greenhouses), leaves), shots)


def new_leaves(photos: pd.DataFrame, seed: int, leaves: int = 25) -> pd.DataFrame:
    """Return one photo of each of `leaves` new leaves from every greenhouse of `photos`."""
    rng = np.random.default_rng(seed)
    known = photos[["greenhouse", "risk", *BENCH, *VARIETY]].drop_duplicates("greenhouse")
    return _shoot(rng, _grow(rng, known, leaves, first=photos["leaf"].nunique() + 1), 1)


def new_greenhouses(seed: int, greenhouses: int = 750) -> pd.DataFrame:
    """Return one photo of one leaf from each of many new greenhouses."""
    return leaf_photos(seed, greenhouses, leaves=1, shots=1)


def six_photos(seed: int = 0) -> pd.DataFrame:
    """Return photos a.jpg to f.jpg: two each of L1 (sick), L2 (healthy) and L3 (sick)."""
    rng = np.random.default_rng(seed)
    leaves = _grow(rng, _build(rng, 1), 3, sick=np.array([1, 0, 1]))
    return _shoot(rng, leaves, 2).assign(photo=[f"{letter}.jpg" for letter in "abcdef"])


def _build(rng: np.random.Generator, count: int) -> pd.DataFrame:
    # Pale colours, far from any leaf's green.
    green = rng.uniform(0.62, 0.8, count)
    return pd.DataFrame(
        {
            "greenhouse": [f"G{n + 1}" for n in range(count)],
            "risk": rng.permutation(np.resize(RISKS, count)),
            "bench_red": green + rng.uniform(-0.08, 0.14, count),
            "bench_green": green,
            "bench_blue": green + rng.uniform(-0.12, 0.14, count),
            "usual_length": rng.uniform(0.62, 0.76, count),
            "usual_width": rng.uniform(0.42, 0.66, count),
            "usual_blue": rng.uniform(0.1, 0.22, count),
        }
    ).round(3)


def _grow(
    rng: np.random.Generator,
    greenhouses: pd.DataFrame,
    each: int,
    first: int = 1,
    sick: np.ndarray | None = None,
) -> pd.DataFrame:
    leaves = _repeat(greenhouses, each)
    count = len(leaves)
    if sick is None:
        sick = (rng.random(count) < leaves["risk"].to_numpy()).astype(int)
    return leaves.assign(
        leaf=[f"L{first + n}" for n in range(count)],
        sick=sick,
        length=leaves["usual_length"] + rng.uniform(-0.03, 0.03, count),
        width=leaves["usual_width"] + rng.uniform(-0.05, 0.05, count),
        bend=rng.uniform(-0.16, 0.16, count),
        teeth=rng.uniform(0.02, 0.12, count),
        blue=leaves["usual_blue"] + rng.uniform(-0.02, 0.02, count),
        yellow=rng.normal(0.3 + 0.14 * sick, 0.13).clip(0, 0.85),
        spots=rng.binomial(8, np.where(sick, 0.42, 0.22)),
        pattern=rng.random(count),
    ).round(3)


def _shoot(rng: np.random.Generator, leaves: pd.DataFrame, each: int) -> pd.DataFrame:
    photos = _repeat(leaves, each)
    count = len(photos)
    photos = photos.assign(
        photo=[f"{n + 1:04}.jpg" for n in range(count)],
        shot=np.resize(np.arange(1, each + 1), count),
        angle=rng.integers(0, 360, count),
        light=rng.uniform(0.85, 1.06, count),
        zoom=rng.uniform(0.98, 1.02, count),
    ).round(3)
    labels = ["photo", "greenhouse", "leaf", "shot", "sick"]
    return photos[[*labels, *photos.columns.drop(labels)]]


def _repeat(table: pd.DataFrame, times: int) -> pd.DataFrame:
    return table.loc[table.index.repeat(times)].reset_index(drop=True)


def files() -> dict[str, pd.DataFrame]:
    """Return the shipped tables, by their path under data/."""
    return {"leaf_photos/six_photos.csv": six_photos(), "leaf_photos/photos.csv": leaf_photos()}
