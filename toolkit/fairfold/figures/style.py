"""One look for every picture in the course."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart. Its yellow is too faint on
# white, so the forest takes a dark violet.
BLUE, SKY, GREEN, ORANGE = "#0072b2", "#56b4e9", "#009e73", "#e69f00"
RED, PINK, VIOLET = "#d55e00", "#cc79a7", "#332288"
INK, GREY, FAINT = "#222222", "#767676", "#dddddd"

MODEL_COLOURS = {
    "baseline": GREY,
    "linear": SKY,
    "logistic": BLUE,
    "naive Bayes": PINK,
    "kNN": ORANGE,
    "tree": GREEN,
    "forest": VIOLET,
    "boosting": RED,
}

WIDTH_INCHES = 9
DOTS_PER_INCH = 110

# An opaque white ground keeps a picture legible on a dark theme.
SETTINGS: Any = {
    "figure.facecolor": "white",
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "axes.facecolor": "white",
    "font.size": 10.5,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.01,
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PINK, SKY, VIOLET]),
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": FAINT,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def course_style() -> AbstractContextManager[None]:
    """Apply the course's look inside a `with`, and leave the student's own plots alone."""
    return mpl.rc_context(SETTINGS)


def new_figure(height: float = 3.6) -> Figure:
    """Return an empty figure of the course's width, which pyplot does not know of."""
    figure = Figure((WIDTH_INCHES, height), dpi=DOTS_PER_INCH, layout="constrained")
    FigureCanvasAgg(figure)
    return figure
