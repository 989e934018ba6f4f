"""Paint the photos that `leaf_photos` describes, at any size."""

import numpy as np
import pandas as pd

# Painting a few photos at a time keeps the working arrays in the processor's cache.
PIXELS_AT_ONCE = 50_000
SIDE_VEINS, TEETH = 6, 13
VEIN, HALO, SPOT = (0.68, 0.8, 0.42), (0.78, 0.72, 0.2), (0.4, 0.22, 0.08)
# Steps that scatter a leaf's spots evenly, with no two in one place.
SPOT_STEPS = (0.618, 0.414)

Shots = dict[str, np.ndarray]


def draw_photos(photos: pd.DataFrame, size: int = 32) -> np.ndarray:
    """Return the pictures as (photo, row, column, red-green-blue), with values from 0 to 1."""
    numbers = photos.select_dtypes("number")
    values = numbers.to_numpy(np.float32)[:, :, None, None]
    pictures = np.empty((len(photos), size, size, 3), np.float32)
    step = max(1, PIXELS_AT_ONCE // size**2)
    for start in range(0, len(photos), step):
        shots = dict(zip(numbers.columns, values[start : start + step].swapaxes(0, 1), strict=True))
        pictures[start : start + step] = np.moveaxis(_paint(shots, size), 0, -1)
    return pictures


def _paint(shots: Shots, size: int) -> np.ndarray:
    """Return one layer for each colour. The leaf runs from -1 at its base to 1 at its tip."""
    x = np.linspace(-1, 1, size, dtype=np.float32)
    y = x[:, None]
    scale, turn = shots["length"] * shots["zoom"], np.radians(shots["angle"])
    along = (x * np.cos(turn) + y * np.sin(turn)) / scale - 0.14
    across = (y * np.cos(turn) - x * np.sin(turn)) / scale - shots["bend"] * (along**2 - 0.4)
    pixel = 2 / size / scale
    out = np.abs(across)

    def inside(depth: np.ndarray) -> np.ndarray:
        return (0.5 + depth / pixel).clip(0, 1)

    def line(distance: np.ndarray, half_width: np.ndarray | float) -> np.ndarray:
        return inside(half_width - distance) - inside(-half_width - distance)

    blade = inside(_half_width(shots, along) - out) * inside(1 - np.abs(along))
    stalk = line(out, 0.028) * inside(0.22 - np.abs(along + 1.08))
    shadow = np.roll(np.maximum(blade, stalk), max(1, size // 40), axis=(1, 2))
    bench = np.stack([shots[f"bench_{colour}"] for colour in ("red", "green", "blue")])
    grain = 1 + 0.02 * np.sin(23 * y + 2 * np.sin(3 * x + 7 * y))
    picture = bench * (grain * (1 - 0.22 * shadow))

    yellow = shots["yellow"]
    green = np.stack([0.1 + 0.46 * yellow, 0.44 + 0.2 * yellow, shots["blue"]])
    ribs = _fraction(((along + 1) / 2 - 0.4 * out - 0.2 * out**2) * SIDE_VEINS) - 0.5
    # The blade folds along its midrib, and bulges between the side veins.
    leaf = green * (0.93 + 0.07 * np.sign(across) + 0.16 * np.abs(ribs))
    veins = np.maximum(line(out, 0.016 - 0.01 * along), 0.6 * line(np.abs(ribs) / 4, 0.008))
    leaf = _blend(leaf, VEIN, 0.85 * veins)
    to_spot = _distance_to_spots(shots, along, across)
    leaf = _blend(_blend(leaf, HALO, 0.6 * inside(0.115 - to_spot)), SPOT, inside(0.08 - to_spot))

    picture = _blend(picture, (0.36, 0.46, 0.18), stalk)
    return ((picture + (leaf - picture) * blade) * shots["light"]).clip(0, 1)


def _half_width(shots: Shots, along: np.ndarray) -> np.ndarray:
    """A round base, the widest point below the middle, a drawn-out tip and a toothed edge."""
    up = ((along + 1) / 2).clip(0, 1)
    outline = 2.75 * np.sqrt(up) * (1 - up) * (1 - 0.5 * (up - 0.25) ** 2)
    return shots["width"] * outline * (1 + shots["teeth"] * (_fraction(up * TEETH) - 0.5))


def _distance_to_spots(shots: Shots, along: np.ndarray, across: np.ndarray) -> np.ndarray:
    nearest = np.full_like(along, 9)
    for spot in range(int(shots["spots"].max())):
        at = 1.3 * _fraction(shots["pattern"] + spot * SPOT_STEPS[0]) - 0.75
        side = 2 * _fraction(7 * shots["pattern"] + spot * SPOT_STEPS[1]) - 1
        side = np.where(spot < shots["spots"], 0.62 * side * _half_width(shots, at), 9)
        np.minimum(nearest, (along - at) ** 2 + (across - side) ** 2, out=nearest)
    return np.sqrt(nearest)


def _fraction(values: np.ndarray) -> np.ndarray:
    return values - np.floor(values)


def _blend(under: np.ndarray, colour: tuple[float, ...], cover: np.ndarray) -> np.ndarray:
    return under + (np.array(colour, np.float32)[:, None, None, None] - under) * cover
