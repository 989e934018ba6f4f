"""The spread of one assignment's scores."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

BINS = 10


@dataclass(frozen=True)
class Spread:
    final: bool  # or else the automatic points alone
    maximum: float
    bins: tuple[int, ...]  # tenths of the maximum; the last also holds full marks and above
    lowest: float
    quartiles: tuple[float, ...]
    highest: float
    mean: float


def spread_of(scores: Sequence[float], maximum: float, final: bool = True) -> Spread | None:
    if not scores or maximum <= 0:
        return None
    bins = [0] * BINS
    for score in scores:
        # Rounded first, or 0.3 of 1 would fall just short of its bin.
        bins[min(max(int(round(BINS * score / maximum, 6)), 0), BINS - 1)] += 1
    several = len(scores) > 1
    quartiles = statistics.quantiles(scores, method="inclusive") if several else [*scores] * 3
    return Spread(
        final=final,
        maximum=maximum,
        bins=tuple(bins),
        lowest=min(scores),
        quartiles=tuple(quartiles),
        highest=max(scores),
        mean=statistics.fmean(scores),
    )
