"""A file's cells, row by row, before anything is known of their meaning."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from fairfold.errors import InputError

MAX_MEGABYTES = 500
MAX_CELLS = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm")
# A tie goes to the earlier: "1,5;2,5" is two numbers, not three cells.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
# An early control character that no table has, unless it is half of a UTF-16 letter.
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff)(?s:.{0,500}?)[\x01-\x08]")
_LINE = re.compile(r"(?=[\s\S])([^\r\n]*)(?:\r\n?|\n)?")

Row = Sequence[Any]


def text_rows(path: Path, encoding: str | None = None) -> tuple[list[Row], str, str | None]:
    """Return a CSV file's rows, its separator, and its encoding if that had to be assumed."""
    refuse_if_large(path, path.stat().st_size)
    text, assumed = _decode(path, encoding)
    text = text.replace("\0", "")  # Fixed-width exports pad their values with it.
    if declared := re.match(r'"?sep=(.)"?[^\r\n]*', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = list(islice(_lines(text), _SAMPLE_LINES))
        separator = max(_SEPARATORS, key=lambda mark: _even_lines(sample, mark))
    # Cells take twenty times the memory of their text, so a large file is counted first.
    if sum(map(text.count, (separator, "\n", "\r"))) >= MAX_CELLS:
        for _ in _within_limit(path, _parse(path, text, separator)):
            pass
    rows = list(_within_limit(path, _parse(path, text, separator)))
    _refuse_open_quote(path, rows, separator)
    return rows, separator, assumed


def workbook_rows(path: Path) -> dict[str, list[Row]]:
    """Return the rows of each sheet of an Excel workbook, with formulas' last saved values."""
    import openpyxl  # Slow to load, and most tables are CSV files.

    data = io.BytesIO(path.read_bytes())
    try:
        refuse_if_large(path, sum(part.file_size for part in zipfile.ZipFile(data).infolist()))
        # openpyxl warns of every style and extension that it skips; none of them holds a value.
        with warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs save wrong ones, which would hide cells.
            return {
                s.title: list(_within_limit(path, s.iter_rows(values_only=True))) for s in sheets
            }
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


def _decode(path: Path, encoding: str | None) -> tuple[str, str | None]:
    from bs4 import UnicodeDammit  # Here, so that a DataFrame is compared without it.

    wanted = None if encoding is None else _codec(encoding)
    if not (data := path.read_bytes()):
        raise InputError(f"{path.name} is empty.")
    if _BINARY.match(data) and not (wanted or "").startswith(("utf-16", "utf-32")):
        raise InputError(
            f"{path.name} holds binary data, not text. Save it as .csv, .xlsx or .parquet."
        )
    decoded = UnicodeDammit(data, user_encodings=[wanted] if wanted else ["utf-8", "windows-1252"])
    used = decoded.original_encoding or ""
    is_whole = not decoded.contains_replacement_characters
    if wanted and not (is_whole and (decoded.detector.sniffed_encoding or _codec(used) == wanted)):
        raise InputError(f"{path.name} is not written in {encoding}. Give another encoding.")
    is_known = wanted or (is_whole and _codec(used).startswith("utf"))
    return decoded.unicode_markup or "", None if is_known else used


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Some codecs, such as hex, are not for text.
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding {encoding!r}. Usual ones are utf-8 and windows-1250 to 1258."
        ) from error
    return codecs.lookup(encoding).name


def _lines(text: str) -> Iterator[str]:
    # A StringIO would copy the whole text, at four bytes a letter.
    return (f"{line[1]}\n" for line in _LINE.finditer(text))


def _parse(path: Path, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"{path.name}, line {reader.line_num}: {error}. Is a quotation mark left open?"
        ) from error


def _within_limit(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    cells = 0
    for row in rows:
        cells += len(row) or 1
        refuse_if_large(path, cells=cells)
        yield row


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
