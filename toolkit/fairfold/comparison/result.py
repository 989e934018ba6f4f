"""What a comparison found."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fairfold.comparison import wording
from fairfold.comparison.cautions import Caution

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Holdout:
    """The one test: the model's score with its 95% interval, and the baseline's score."""

    model: float
    baseline: float
    low: float
    high: float


@dataclass(frozen=True)
class Plan:
    """What was done. `search_rows` is less than `train_rows` if the table was too large for all."""

    train_rows: int
    search_rows: int
    test_rows: int
    test_groups: int | None
    group: str | None
    time: str | None
    folds: int
    tries: int
    tolerance: float | None
    seed: int


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The result of `fairfold.compare`. It prints as text and shows as a report in a notebook.

    `pipeline` is the recommended model, fitted on the training rows: the very one that `holdout`
    measured. `models`, `scores` and `margins` are for choosing, and `holdout` is for reporting.
    `test_rows` are positions in the table given.
    """

    target: str
    rows: int
    task: str
    metric: str
    positive: Any
    verdict: str
    recommended: str
    best: str
    holdout: Holdout
    warnings: list[Caution]
    notes: list[str]
    features: list[str]
    plan: Plan
    models: pd.DataFrame
    scores: pd.DataFrame
    margins: pd.DataFrame
    test_rows: np.ndarray
    pipeline: Pipeline

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints: plain values, with None for a number that is unknown."""
        plain = ("target", "rows", "task", "metric", "positive", "verdict", "recommended", "best")
        record = {
            "version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in plain},
            "summary": " ".join(wording.verdict(self)),
            "holdout": asdict(self.holdout),
            "warnings": [asdict(caution) for caution in self.warnings],
            "notes": self.notes,
            "features": self.features,
            "plan": asdict(self.plan),
            "models": self.models.reset_index().to_dict("records"),
            "margins": self.margins.to_dict("records"),
        }
        return json.loads(json.dumps(record, default=repr), parse_constant=lambda _: None)

    def save_report(self, path: str | Path) -> None:
        """Write the report as one HTML file that needs no other and no network."""
        from fairfold.comparison.report import render

        Path(path).write_text(render(self, whole_page=True), encoding="utf-8")

    def _repr_html_(self) -> str:
        from fairfold.comparison.report import render

        return render(self, whole_page=False)

    def __repr__(self) -> str:
        cautions = [f"Warning: {caution.message}" for caution in self.warnings]
        return "\n".join([*wording.verdict(self), *cautions])
