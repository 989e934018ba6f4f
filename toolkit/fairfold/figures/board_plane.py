"""The plane of the two-feature board, on which decision boundaries are drawn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fairfold.figures.style import INK

DISCOUNTS, AGES = np.linspace(-10, 60, 141), np.linspace(0, 365, 74)
# Every point of the plane, as ads that a model can judge.
POINTS = np.stack(np.meshgrid(DISCOUNTS, AGES), axis=-1).reshape(-1, 2)
SHAPE = len(AGES), len(DISCOUNTS)
# The edge of the generator's `fraud_rule`, as discounts and ages.
TRUE_EDGE = [40, 40, 51, 51], [0, 120, 120, 365]


def leaning(fitted: Any) -> np.ndarray:
    """Return a number for each of `POINTS`, positive where the model says fraud.

    Unlike 0 and 1, it places the boundary between the points, so a straight line looks straight.
    """
    if hasattr(fitted, "decision_function"):
        return fitted.decision_function(POINTS)
    # An even vote is "honest".
    return fitted.predict_proba(POINTS)[:, 1] - 0.5 - 1e-9


def draw_plane(axes: Axes) -> None:
    axes.set(xlim=DISCOUNTS[[0, -1]], ylim=AGES[[0, -1]])
    axes.set(xlabel="discount (%)", ylabel="account age (days)")


def draw_true_edge(axes: Axes) -> None:
    axes.plot(*TRUE_EDGE, "--", color=INK, linewidth=1.5, zorder=4, label="the true rule")
