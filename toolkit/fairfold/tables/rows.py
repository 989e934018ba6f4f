"""A file's cells, row by row, before anything is known of their meaning."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from bs4 import UnicodeDammit

from fairfold.errors import InputError

MAX_MEGABYTES = 500
MAX_CELLS = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm")
# A tie goes to the earlier: "1,5;2,5" is two numbers, not three cells.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
# An early control character that no table has, unless it is half of a UTF-16 letter.
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff)(?s:.{0,500}?)[\x01-\x08]")

Row = Sequence[Any]


def text_rows(path: Path) -> tuple[list[Row], str]:
    """Return the rows of a CSV file, and the separator that splits it most evenly."""
    refuse_if_large(path, path.stat().st_size)
    if not (data := path.read_bytes()):
        raise InputError(f"{path.name} is empty.")
    if _BINARY.match(data):
        raise InputError(
            f"{path.name} holds binary data, not text. Save it as .csv, .xlsx or .parquet."
        )
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    text = text.replace("\0", "")  # Fixed-width exports pad their values with it.
    if declared := re.match(r'"?sep=(.)"?[^\r\n]*', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = list(islice(io.StringIO(text, newline=None), _SAMPLE_LINES))
        separator = max(_SEPARATORS, key=lambda mark: _even_lines(sample, mark))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = _collect(path, reader)
    except csv.Error as error:
        raise InputError(
            f"{path.name}, line {reader.line_num}: {error}. Is a quotation mark left open?"
        ) from error
    _refuse_open_quote(path, rows, separator)
    return rows, separator


def workbook_rows(path: Path) -> dict[str, list[Row]]:
    """Return the rows of each sheet of an Excel workbook, with formulas' last saved values."""
    data = io.BytesIO(path.read_bytes())
    try:
        refuse_if_large(path, sum(part.file_size for part in zipfile.ZipFile(data).infolist()))
        # openpyxl warns of every style and extension that it skips; none of them holds a value.
        with warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs save wrong ones, which would hide cells.
            return {s.title: _collect(path, s.iter_rows(values_only=True)) for s in sheets}
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(
            f"{path.name} is damaged, has a password or is no Excel workbook. Save it again."
        ) from error


def refuse_if_large(path: Path, size: int = 0, cells: int = 0) -> None:
    """Stop before a file that is past the stated limits fills the memory."""
    if size > MAX_MEGABYTES * 1e6 or cells > MAX_CELLS:
        raise InputError(
            f"{path.name} holds more than {MAX_MEGABYTES} MB or {MAX_CELLS:,} cells. "
            "Use a sample of its rows."
        )


def _collect(path: Path, source: Iterable[Row]) -> list[Row]:
    rows, cells = [], 0
    for row in source:
        rows.append(row)
        cells += len(row) or 1
        refuse_if_large(path, cells=cells)
    return rows


def _even_lines(lines: list[str], separator: str) -> int:
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _refuse_open_quote(path: Path, rows: list[Row], separator: str) -> None:
    """An open quotation mark swallows the rows below it into one cell, without an error."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    for number, row in enumerate(rows, start=1):
        for cell in row if width > 1 else ():
            if "\n" in cell:
                swallowed = [line.count(separator) for line in cell.split("\n")[1:-1]]
                if swallowed and min(swallowed) >= width - 1:
                    raise InputError(f"{path.name}, row {number}: a quotation mark is left open.")
