"""What may make a comparison look better than it is. Only training rows' targets are read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fairfold.comparison.features import is_named_as_id, name_words
from fairfold.comparison.metrics import Metric
from fairfold.comparison.target import Target

SMALL_CLASS = 20
_LEAK_SKILL = 0.95
_ENTITY = re.compile(
    "(account|author|client|company|customer|device|employee|farm|firm|greenhouse|hospital"
    "|household|leaf|machine|member|participant|patient|person|player|school|seller|sensor"
    "|session|shop|site|speaker|station|store|student|subject|user|vehicle)(name|code|no|number)?"
)
_TIME_WORDS = {"year", "yr", "date", "timestamp", "day", "week", "month", "quarter", "period"}
# The option that answers a caution, as it is typed in Python and on the command line.
_OPTIONS = {
    "leak": ("drop=[{!r}]", "--drop"),
    "group": ("group={!r}", "--group"),
    "time": ("time={!r}", "--time"),
}


@dataclass(frozen=True)
class Caution:
    """One warning: a kind for programs, the column concerned if any, and a message for people."""

    kind: str
    column: str | None
    message: str


def for_command_line(caution: Caution) -> Caution:
    """Return a caution whose advice is spelt as the command's option, not as Python's."""
    if caution.kind not in _OPTIONS:
        return caution
    keyword, option = _OPTIONS[caution.kind]
    finding = caution.message.removesuffix(f"{keyword.format(caution.column)}.")
    # Double quotation marks work in every shell, Windows' included.
    name = repr(caution.column)[1:-1]
    typed = name if re.fullmatch(r"[\w.]+", name) else f'"{name}"'
    return replace(caution, message=f"{finding}{option} {typed}.")


def copies(table: pd.DataFrame, rng: np.random.Generator) -> np.ndarray | None:
    """Number the rows so that copies share a number, if there are more than chance explains.

    Rows that agree by chance are outnumbered by rows that agree in all columns but one, and
    shuffling the columns brings about as many. Neither is true of real copies.
    """
    hashes = np.array([pd.util.hash_array(pd.factorize(table[name])[0]) for name in table])
    hashes *= rng.integers(2**62, size=(len(hashes), 1), dtype=np.uint64) * np.uint64(2) + 1
    whole = hashes.sum(axis=0)

    def repeats(rows: np.ndarray) -> int:
        return len(rows) - len(pd.unique(rows))

    exact = repeats(whole)
    if not 0 < exact <= 0.9 * len(table):
        return None
    nearly = max(repeats(whole - column) for column in hashes) - exact
    by_chance = repeats(rng.permuted(hashes, axis=1).sum(axis=0))
    # With one column left, all rows "nearly" agree, which says nothing.
    is_real = exact > 2 * by_chance + (by_chance > 0) * 5 and (exact > nearly or len(hashes) == 1)
    return pd.factorize(whole)[0] if is_real else None


def small_classes(target: Target, name: str, train: np.ndarray) -> Iterator[Caution]:
    """Warn of classes that can expect fewer than five test rows."""
    if not target.metric.classes:
        return
    counts = np.bincount(target.values[train])
    pairs = zip(target.labels.tolist(), counts, strict=True)
    if small := [f"{label!r} ({count})" for label, count in pairs if count < SMALL_CLASS]:
        yield Caution(
            "small_class",
            name,
            f"Classes with under {SMALL_CLASS} training rows are too small to judge: "
            f"{', '.join(small)}. Collect more of them, or merge them.",
        )


def leaks(
    table: pd.DataFrame, y: np.ndarray, units: np.ndarray, metric: Metric
) -> Iterator[Caution]:
    """Warn of any column from which alone a small tree gets new units' targets almost exactly."""
    # On few rows, an honest strong column can be nearly perfect by luck.
    bar = min(_LEAK_SKILL + 0.3 / len(y) ** 0.5, 0.98)
    # Dealt in the order of their targets, so that each part has every class and range.
    order = pd.Series(y).groupby(units).transform("mean").to_numpy()
    part = np.unique(np.column_stack([order, units]), axis=0, return_inverse=True)[1].ravel() % 4
    if not part.any():
        return
    for name, column in table.items():
        # A date leaks by being filled in; a smooth trend along it is no leak.
        values = column.isna() if column.dtype.kind == "M" else column
        codes = pd.factorize(values, sort=True)[0]
        if _skill_alone(codes.astype(np.float32)[:, None], y, part, metric) >= bar:
            yield _advised(
                "leak",
                str(name),
                f"{name!r} alone gives the target away. If it is not known at the moment of "
                "predicting, the scores here are too good: leave it out with",
            )


def entities(table: pd.DataFrame, y: np.ndarray) -> Iterator[Caution]:
    """Warn of columns whose repeated values look like people or things, not like kinds."""
    measures = table.select_dtypes("number")
    measures = measures.loc[:, measures.nunique() > 2].iloc[:, :50].rank()
    for name, column in table.items():
        present, words = column.dropna(), name_words(str(name))
        levels, is_text = present.nunique(), column.dtype == object
        is_label = is_text or (column.dtype.kind == "f" and (present % 1 == 0).all())
        if not is_label or not 5 <= levels <= 0.9 * len(present):
            continue
        is_named = is_named_as_id(str(name)) or _ENTITY.fullmatch("".join(words))
        is_coded = is_text and levels >= 10 and present.str.fullmatch(r"\D{1,12}\d{2,}").all()
        others = measures.drop(columns=[name], errors="ignore")
        if levels >= 20:
            others = pd.concat([others, pd.Series(y, index=table.index).rank()], axis=1)
        # A count that is mostly zero has a few rare values, whose rows are alike by accident.
        is_spread = levels >= 8 and present.value_counts().iloc[0] < len(present) / 2
        if is_named or is_coded or (is_spread and _marks(column, others)):
            yield _advised(
                "group",
                str(name),
                f"{name!r} looks like an entity that repeats: its rows are on both sides of every "
                f"split. If the model must work on new ones, the scores here are too good: use",
            )


def orderings(table: pd.DataFrame, y: np.ndarray) -> Iterator[Caution]:
    """Warn of a date that the rows are sorted by, or along which the target moves."""
    for name, column in table.items():
        words = set(name_words(str(name)))
        is_counted = column.dtype.kind == "f" and bool(words) and words <= _TIME_WORDS
        is_dated = column.dtype.kind == "M" and not words & {"birth", "birthday", "dob", "born"}
        known = column.notna().to_numpy()
        if not (is_dated or is_counted) or known.mean() < 0.9:
            continue
        times = column[known]
        is_calendar = is_dated or times.min() >= 1800
        if times.nunique() < (7 if is_dated else 15):
            continue
        is_sorted = times.is_monotonic_increasing or times.is_monotonic_decreasing
        if is_sorted or (is_calendar and _drifts(times, y[known])):
            yield _advised(
                "time",
                str(name),
                f"The rows follow {name!r}, and a shuffled split lets models learn from the "
                f"future. If the model must predict later rows, the scores here are too good: use",
            )


def _advised(kind: str, column: str, finding: str) -> Caution:
    return Caution(kind, column, f"{finding} {_OPTIONS[kind][0].format(column)}.")


def _skill_alone(X: np.ndarray, y: np.ndarray, part: np.ndarray, metric: Metric) -> float:
    """From 0 for guessing to 1 for perfect, on rows that the tree did not see."""
    kind = DecisionTreeClassifier if metric.classes else DecisionTreeRegressor
    real = y if metric.classes else pd.Series(y).rank().to_numpy()
    guessed = np.empty_like(real)
    for held in (part == n for n in np.unique(part)):
        tree = kind(max_leaf_nodes=64, random_state=0).fit(X[~held], real[~held], check_input=False)
        guessed[held] = tree.predict(X[held], check_input=False)
    if not metric.classes:
        return Metric("r2")(real, guessed)
    counts = np.bincount(y)
    recalls = [np.mean(guessed[y == k] == k) for k in np.flatnonzero(counts >= 5)]
    return (np.sum(recalls) - 1) / (len(recalls) - 1) if len(recalls) > 1 else 0


def _marks(labels: pd.Series, measures: pd.DataFrame) -> bool:
    """Whether a label explains most of a measure, and not merely as a number that it rises with."""
    by_label = measures.groupby(labels)
    spare = (by_label.count() - 1).clip(lower=0)
    within = (by_label.var() * spare).sum() / spare.sum().where(lambda rows: rows >= 10)
    if labels.dtype == object:
        return bool((within < 0.4 * measures.var()).any())
    means = by_label.mean()
    is_jumbled = (means.diff() ** 2).mean() > 1.2 * means.var()
    return bool(((within < 0.25 * measures.var()) & is_jumbled).any())


def _drifts(times: pd.Series, y: np.ndarray) -> bool:
    """Whether the target differs between five periods, beyond a chance of 1 in 1,000."""
    ranks = stats.rankdata(y)[np.argsort(times.to_numpy(), kind="stable")]
    if not np.ptp(ranks) or len(np.unique(np.sort(ranks)[1:-1])) < 2:
        return False
    periods = stats.kruskal(*np.array_split(ranks, 5)).pvalue
    return bool(periods < 0.001)
