"""What each threshold on a classifier's probabilities catches, misses and raises falsely."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def threshold_table(real: ArrayLike, probability: ArrayLike, thresholds: ArrayLike) -> pd.DataFrame:
    """Count the outcomes of flagging every row whose probability is at or above a threshold.

    Returns one row for each threshold: `caught`, `missed`, `false_alarms`, `precision` (NaN
    where nothing is flagged) and `recall`.

    >>> threshold_table([0, 1, 1], [0.6, 0.7, 0.2], [0.5]).loc[0.5, "precision"].item()
    0.5
    """
    positive = np.asarray(real, dtype=bool)
    cuts = np.asarray(thresholds, dtype=float)
    flagged = np.asarray(probability)[None, :] >= cuts[:, None]
    table = pd.DataFrame(
        {
            "caught": (flagged & positive).sum(axis=1),
            "missed": (~flagged & positive).sum(axis=1),
            "false_alarms": (flagged & ~positive).sum(axis=1),
        },
        index=pd.Index(cuts, name="threshold"),
    )
    return table.assign(
        precision=table.caught / (table.caught + table.false_alarms),
        recall=table.caught / positive.sum(),
    )
