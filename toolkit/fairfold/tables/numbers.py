"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and 12% and (12) and 12 kg."""

import datetime
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

_CURRENCY = re.compile(r"(?:US|R|A|C)?\$|[€£¥₹₽₩₺₴]|USD|EUR|GBP|CHF|RUB|INR|JPY|CAD|AUD|zł|kr\.?")
_PADDING = re.compile(r"^'|(?<=\d)[\s'’](?=\d{3}(?!\d))|(?<!\d)\s+|\s+(?!\d)")
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_WITH_UNIT = re.compile(r"[-+−<>~]?[\d.,][\d.,\s'’]*?\s*((?:[^\W\d_]|°)[^\d,;]{0,14})?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SAMPLE = 2000


def parse_numbers(column: pd.Series, decimal: str = ".") -> pd.Series:
    """Return a column as floats, with NaN for whatever is no number.

    As in Excel, 12% is 0.12 and 1:30 is an hour and a half; a time is counted in seconds.
    """
    codes, values = pd.factorize(column)
    parsed = np.array([*(_number(value, decimal) for value in values), np.nan])
    return pd.Series(parsed[codes], index=column.index, name=column.name)


def detect_decimal(column: pd.Series) -> str | None:
    """Return the decimal mark that reads more of a column, or None if both read as much."""
    marked = _marked(column)
    read = {mark: sum(not np.isnan(_number(text, mark)) for text in marked) for mark in ".,"}
    return None if read["."] == read[","] else max(read, key=read.__getitem__)


def ambiguous_number(column: pd.Series) -> str | None:
    """Return a value such as 1.234, which the two decimal marks read differently."""
    return next((t for t in _marked(column) if abs(_number(t, ".") - _number(t, ",")) > 0), None)


def currencies(column: pd.Series) -> list[str]:
    """Return the different currency signs in a column."""
    return sorted(set(_CURRENCY.findall(" ".join(map(str, column.dropna().unique())))))


def units(column: pd.Series) -> list[str]:
    """Return what follows a column's numbers, such as kg; a bare number's unit is ""."""
    found = (_WITH_UNIT.fullmatch(str(value).strip()) for value in column.dropna().unique())
    return sorted({match[1] or "" for match in found if match})


def mixes_clocks(column: pd.Series) -> bool:
    """Say whether a column has times like 59:30 beside 1:02:03, so that 59 may not be hours."""
    found = filter(None, (_CLOCK.fullmatch(str(value).strip()) for value in column))
    return len({match[3] is None for match in found}) > 1


def without_unit(column: pd.Series, unit: str | None) -> pd.Series:
    """Return a column with this unit cut from the end of its cells."""
    if not unit:
        return column
    return column.map(lambda v: v.strip().removesuffix(unit).strip() if isinstance(v, str) else v)


def _marked(column: pd.Series) -> list[str]:
    texts = [v for v in column.unique() if isinstance(v, str) and ("." in v or "," in v)]
    return texts[:: len(texts) // _SAMPLE + 1]


def _number(value: Any, decimal: str) -> float:
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.time):
        value = value.strftime("%H:%M:%S")
    if not isinstance(value, str):
        return float(value) if hasattr(value, "__float__") else np.nan
    if "_" not in value and (decimal == "." or "." not in value):
        try:
            return float(value)
        except ValueError:
            pass
    if clock := _CLOCK.fullmatch(value.strip()):
        return 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3] or 0)
    text = (
        _PADDING.sub("", _CURRENCY.sub("", unicodedata.normalize("NFKC", value)))
        .replace("−", "-")
        .replace("–", "-")
    )
    divisor = 1
    if text.startswith("(") and text.endswith(")"):
        text, divisor = text[1:-1], -1
    if text.endswith("%"):
        text, divisor = text[:-1], divisor * 100
    if text.startswith("-") or text.endswith("-"):
        text, divisor = text[1:] if text.startswith("-") else text[:-1], -divisor
    text = text.removeprefix("+")
    if not _DIGITS[decimal].fullmatch(text):
        return np.nan
    try:
        return float(text.replace("," if decimal == "." else ".", "").replace(",", ".")) / divisor
    except ValueError:
        return np.nan
