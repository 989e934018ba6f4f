"""A feature that is learnt from the data, and so belongs inside the fold."""

from collections.abc import Sequence
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin


class RatioToMedian(TransformerMixin, BaseEstimator):
    """Add `ratio` to a frame: `column` ÷ its median in the training rows that agree on `by`.

    A combination that training never saw gets the median of all the training rows.

    >>> ads = pd.DataFrame({"brand": ["a", "a", "b"], "price": [10, 30, 80]})
    >>> new = pd.DataFrame({"brand": ["a", "c"], "price": [10, 60]})
    >>> RatioToMedian("price", ["brand"]).fit(ads).transform(new)["ratio"].tolist()
    [0.5, 2.0]
    """

    def __init__(self, column: str, by: Sequence[str]) -> None:
        self.column = column
        self.by = by

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.medians_ = X.groupby(list(self.by))[self.column].median().rename("median")
        self.overall_ = X[self.column].median()
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        usual = X[list(self.by)].join(self.medians_, on=list(self.by))["median"]
        return X.assign(ratio=X[self.column] / usual.fillna(self.overall_))
