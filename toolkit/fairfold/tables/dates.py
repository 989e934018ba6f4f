"""Dates as people write them: 2024-03-09 and 9.3.24 and 03/09/2024 and 9 March 2024."""

import datetime
import re
import warnings
from typing import Any

import pandas as pd

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"\d{4}(?:([./-])\d{1,2}\1\d{1,2}(?!\d).*|[-/]\d\d|-?Q[1-4])")
_MONTH_AND_YEAR = re.compile(r"\d\d?/\d{4}")
_MONTH_NAME = re.compile(
    r"(?=.*\d\d).{0,20}(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{1,40}", re.I
)
_SHORT_YEAR = re.compile(r"(?!.*\d{4}).*[a-z]{3}.*", re.I)
# A two-digit year is taken to lie between 1941 and 2040.
_LAST_SHORT_YEAR = 2040
_EXCEL_DAY_ZERO = datetime.datetime(1899, 12, 30)
# 1990 to 2040: narrow enough that prices and salaries seldom all fall inside.
_LIKELY_DAY_NUMBERS = 32_874, 51_501


def looks_like_date(value: Any) -> bool:
    """Say whether a cell has the shape of a date, which a bare number never has."""
    if not isinstance(value, str):
        return isinstance(value, datetime.date | pd.Period)
    shapes = (_YEAR_FIRST, _DAY_AND_MONTH, _MONTH_AND_YEAR, _MONTH_NAME)
    return any(shape.fullmatch(value.strip()) for shape in shapes)


def is_numbered_date(column: pd.Series) -> bool:
    """Say whether a column named as a date holds Excel's day numbers, or numbers like 20240309."""
    is_named = re.search(r"(?<![a-z])(?<!to[ _-])(date|datum)(?![a-z])", str(column.name).lower())
    return bool(is_named) and all(_numbered(value) for value in column)


def first_day_if_numbered(column: pd.Series) -> str | None:
    """Return the earliest date of a column of floats that could all be a spreadsheet's days."""
    values = column.dropna()
    if column.dtype.kind != "f" or values.empty or (values % 1).any():
        return None
    first, last = _LIKELY_DAY_NUMBERS
    if values.min() < first or values.max() > last:
        return None
    return f"{_EXCEL_DAY_ZERO + datetime.timedelta(values.min()):%Y-%m-%d}"


def detect_day_first(column: pd.Series) -> set[bool]:
    """Return what a column proves: {True} for day first, {False} for month first, both or none."""
    found = _days_and_months(column)
    proven = {int(m[1]) > 12 for m in found if (int(m[1]) > 12) != (int(m[3]) > 12)}
    # Nobody who writes dates with points puts the month first.
    return proven or {True for m in found if m[2] == "."}


def ambiguous_date(column: pd.Series) -> str | None:
    """Return a value such as 01/02/2024, which the two orders read differently."""
    return next((m[0] for m in _days_and_months(column) if int(m[1]) != int(m[3])), None)


def parse_dates(column: pd.Series, day_first: bool = False) -> pd.Series:
    """Return a column as times, in UTC where a zone is given, with NaT for whatever is no date."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    codes, values = pd.factorize(column)
    texts = pd.Series([*(_year_first(value, day_first) for value in values), None], dtype=object)
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
    times = times.dt.tz_localize(None)
    short = texts.map(lambda text: bool(text and _SHORT_YEAR.fullmatch(text)))
    times = times.mask(short & (times.dt.year > _LAST_SHORT_YEAR), times - pd.DateOffset(years=100))
    return pd.Series(times.to_numpy()[codes], index=column.index, name=column.name)


def _days_and_months(column: pd.Series) -> list[re.Match[str]]:
    texts = (value.strip() for value in column.unique() if isinstance(value, str))
    return list(filter(None, map(_DAY_AND_MONTH.fullmatch, texts)))


def _year_first(value: Any, day_first: bool) -> str | None:
    """Spell the order out, since pandas would swap day and month wherever its guess fails."""
    if not looks_like_date(value):
        return _numbered(value)
    text = str(value.start_time if isinstance(value, pd.Period) else value).strip()
    if month_and_year := re.fullmatch(r"([A-Za-z]{3,9})[- ](\d\d)", text):
        text = f"1 {month_and_year[1]} {_full_year(month_and_year[2])}"
    if not (match := _DAY_AND_MONTH.fullmatch(text)):
        return text
    day, month = (match[1], match[3]) if day_first else (match[3], match[1])
    return f"{_full_year(match[4])}-{month:0>2}-{day:0>2}{match[5]}" if int(month) <= 12 else None


def _numbered(value: Any) -> str | None:
    text = str(value).strip()
    if compact := re.fullmatch(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(\.0)?", text):
        return "-".join(compact.groups()[:3])
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):
        return str(_EXCEL_DAY_ZERO + datetime.timedelta(seconds=round(float(text) * 86_400)))
    return None


def _full_year(digits: str) -> int:
    year = int(digits) if len(digits) == 4 else 2000 + int(digits)
    return year - 100 if len(digits) == 2 and year > _LAST_SHORT_YEAR else year
