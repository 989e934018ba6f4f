"""Find the table among a sheet's rows: below its title, and above its totals and footnotes."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fairfold.errors import InputError
from fairfold.tables.columns import GAP_MARKS
from fairfold.tables.numbers import detect_decimal, parse_numbers
from fairfold.tables.rows import Row

MAX_COLUMNS = 2000
_HEADER_WITHIN = 50
_NUMBER_LIKE = re.compile(r"[\W\d]*\d[\W\d]*")
_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого)( .{0,20})?:?", re.I
)


def name_key(name: Any) -> str:
    """Return what is left of a column's name without letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def find_name(wanted: Any, names: Iterable[Any], what: str = "column") -> Any:
    """Return the name that `wanted` means, or refuse with the nearest ones."""
    known = list(names)
    if wanted in known:
        return wanted
    by_key = {name_key(name): name for name in known}
    if sum(name_key(name) == name_key(wanted) for name in known) == 1:
        return by_key[name_key(wanted)]
    nearest = [by_key[key] for key in difflib.get_close_matches(name_key(wanted), by_key, 3, 0.5)]
    listed = ", ".join(repr(str(name)[:60]) for name in nearest or known[:12])
    advice = f"Did you mean {listed}?" if nearest else f"The first names are: {listed or 'none'}."
    raise InputError(f"There is no {what} {wanted!r}. {advice}")


def distinct_names(header: Iterable[Any]) -> list[str]:
    """Name blank headings by position, and number repeated ones: `price`, `price (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = base = " ".join(_text(cell).split()) or f"column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def rows_naming(rows: list[Row], column: str | None) -> list[int]:
    """Return the positions of the top rows that have a cell with this column's name."""
    top = rows[:_HEADER_WITHIN] if column else []
    return [n for n, row in enumerate(top) if name_key(column) in map(name_key, row)]


def find_table(rows: list[Row], expect: str | None = None) -> tuple[pd.DataFrame, list[str]]:
    """Return the table's cells, indexed by their row in the file, and what was left out."""
    start = _header_position(rows, expect)
    header, notes = [_text(cell) for cell in rows[start]], []
    if any(_filled(row) for row in rows[:start]):
        notes.append(f"The column names were read from row {start + 1}.")
    body = {n: row for n, row in enumerate(rows[start + 1 :], start + 2) if any(map(_text, row))}
    repeated = [n for n, row in body.items() if row == rows[start]]
    for number in repeated:
        del body[number]
    if repeated:
        notes.append(f"Rows that repeat the column names were left out: {len(repeated)}.")
    while body and _is_footnote(body[last := next(reversed(body))], body, _filled(header)):
        notes.append(f"Row {last} was left out as a footnote.")
        del body[last]
    if not body:
        raise InputError("The table has column names but no rows.")
    _refuse_shifted(body, header)
    cells = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    cells = cells.reindex(columns=range(max(cells.shape[1], len(header))))
    header += [""] * (cells.shape[1] - len(header))
    kept = [n for n, name in enumerate(header) if name or any(map(_text, cells[n].dropna()))]
    cells = cells[kept].set_axis(distinct_names(header[n] for n in kept), axis=1)
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        notes.append(f"Columns that share a name were numbered, as in '{twice[0]} (2)'.")
    if _starts_with_units(cells):
        notes.append(f"Row {cells.index[0]} was left out as units.")
        cells = cells.iloc[1:]
    cells, totals = without_totals(cells)
    return cells, notes + totals


def without_totals(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Leave out last rows that are labelled as a total, or whose numbers sum those above."""
    notes = []
    while len(cells) > 3 and (_is_labelled_total(cells) or _sums_the_rest(cells)):
        notes.append(f"Row {cells.index[-1]} was left out as a total.")
        cells = cells.iloc[:-1]
    return cells, notes


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _filled(row: Row) -> int:
    return sum(bool(_text(cell)) for cell in row)


def _names(row: Row) -> int:
    """Count the cells that could be names. A first column of row labels often has none."""
    texts = [_text(cell) for cell in row]
    return sum(bool(text) and not _NUMBER_LIKE.fullmatch(text) for text in texts) + (not texts[0])


def _header_position(rows: list[Row], expect: str | None) -> int:
    filled = [_filled(row) for row in rows[: 2 * _HEADER_WITHIN]]
    if not any(filled):
        raise InputError("The table is empty.")
    if max(filled) > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns. Keep fewer.")
    if named := rows_naming(rows, expect):
        # A title may hold the name, and so may the data: the column `spam` has the value spam.
        return max(named, key=lambda n: _names(rows[n]))
    usual = max(Counter(filter(None, filled)).items(), key=lambda item: item[0] * item[1])[0]
    # A header is as wide as the rows below it, but for a nameless first column of row labels.
    start = next(
        n
        for n, count in enumerate(filled)
        if count >= usual or (count and count == usual - 1 and not _text(rows[n][0]))
    )
    if all(_NUMBER_LIKE.fullmatch(_text(cell)) for cell in rows[start] if _text(cell)):
        raise InputError(f"Row {start + 1} holds numbers, not column names. Add a row of names.")
    return start


def _is_footnote(row: Row, body: dict[int, Row], width: int) -> bool:
    """One cell of words, in the first column, that no other row starts with."""
    if width < 2 or _filled(row) != 1:
        return False
    place = next(n for n, cell in enumerate(row) if _text(cell))
    first = next(n for n, cell in enumerate(next(iter(body.values()))) if _text(cell))
    is_words = re.search(r"[^\W\d].*[\s:]|\s[^\W\d]|^#|^[-=*`]{3}", _text(row[place]))
    starts = (other[place] for other in body.values() if len(other) > place)
    return place <= first and bool(is_words) and sum(cell == row[place] for cell in starts) == 1


def _refuse_shifted(body: dict[int, Row], header: list[str]) -> None:
    width = len(header)
    for number, row in body.items():
        # Only a line of text can be longer than its header and hold nothing but text.
        if _filled(row[width:]) and all(isinstance(cell, str) for cell in row):
            raise InputError(
                f"Row {number} has {len(row)} cells for {width} column names. "
                "Put quotation marks round any value that holds the separator."
            )


def _starts_with_units(cells: pd.DataFrame) -> bool:
    """Words, and no number, in the first row of the columns that go on with numbers."""
    tops = [
        _text(column.iloc[0])
        for _, column in cells.iloc[:11].fillna("").items()
        if len(column) > 3 and all(_NUMBER_LIKE.fullmatch(_text(c)) for c in column.iloc[1:])
    ]
    words = [top for top in tops if top.lower() not in GAP_MARKS]
    return bool(words) and not any(map(_NUMBER_LIKE.fullmatch, words))


def _is_labelled_total(cells: pd.DataFrame) -> bool:
    for name, cell in cells.iloc[-1].dropna().items():
        if _text(cell):
            is_label = isinstance(cell, str) and _SUMMARY.fullmatch(_text(cell))
            return bool(is_label) and (cells[name] == cell).sum() == 1
    return False


def _sums_the_rest(cells: pd.DataFrame) -> bool:
    matches = []
    for name, cell in cells.iloc[-1].dropna().items():
        if np.isscalar(cell) and _NUMBER_LIKE.fullmatch(_text(cell)):
            values = parse_numbers(cells[name], detect_decimal(cells[name]) or ".")
            last, above = values.iloc[-1], values.iloc[:-1]
            if not (above != 0).sum() > 2 or not abs(last - above.sum()) <= 1e-4 * abs(last):
                return False
            matches.append(abs(last) > above.abs().max())
    return any(matches)
