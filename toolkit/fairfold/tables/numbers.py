"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and 12% and (12)."""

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
_SAMPLE = 2000


def parse_numbers(column: pd.Series, decimal: str = ".") -> pd.Series:
    """Return a column as floats, with NaN for whatever is no number. 12% is 0.12, as in Excel."""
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


def _marked(column: pd.Series) -> list[str]:
    texts = [v for v in column.unique() if isinstance(v, str) and ("." in v or "," in v)]
    return texts[:: len(texts) // _SAMPLE + 1]


def _number(value: Any, decimal: str) -> float:
    if not isinstance(value, str):
        return float(value) if hasattr(value, "__float__") else np.nan
    if "_" not in value and (decimal == "." or "." not in value):
        try:
            return float(value)
        except ValueError:
            pass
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
