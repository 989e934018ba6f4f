"""Turn pictures of leaves into a table of measurements."""

import numpy as np
import pandas as pd


def measure(pictures: np.ndarray) -> pd.DataFrame:
    """Return seven measurements of each picture, taken from its pixels alone.

    Colours are given beside green, so that the light hardly matters, and nothing depends much on
    which way the leaf points. Each picture is measured by itself: nothing is learnt from others.

    >>> from fairfold_generator.leaf_drawing import draw_photos
    >>> from fairfold_generator.leaf_photos import six_photos
    >>> measure(draw_photos(six_photos())).shape
    (6, 7)
    """
    count, size = pictures.shape[:2]
    red, green, blue = np.moveaxis(pictures, -1, 0).reshape(3, count, -1)
    redness, blueness = red / green, blue / green
    # No bench is as poor in blue as a leaf is.
    leaf = ((0.75 - blueness) / 0.15).clip(0, 1)
    brown = leaf * ((redness - 0.9) / 0.3).clip(0, 1)
    area = leaf.sum(axis=1)
    tissue = (leaf == 1) & (redness < 0.9)
    corners = [0, size - 1, -size, -1]
    y, x = np.mgrid[:size, :size].reshape(2, -1)
    spread = leaf @ (x**2 + y**2) / area - (leaf @ x / area) ** 2 - (leaf @ y / area) ** 2
    return pd.DataFrame(
        {
            "area": area / size**2,
            "slenderness": spread / area,
            "leaf_red": redness.mean(axis=1, where=tissue),
            "leaf_blue": blueness.mean(axis=1, where=tissue),
            "brown": brown.sum(axis=1) / size**2,
            "bench_red": redness[:, corners].mean(axis=1),
            "bench_blue": blueness[:, corners].mean(axis=1),
        },
        dtype=float,
    )
