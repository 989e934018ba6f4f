"""`fairfold progress`."""

from pathlib import Path
from typing import Annotated

import typer

from fairfold.errors import InputError
from fairfold_grader.student.folder import DEFAULT_FOLDER, blank_notebooks


def progress(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help=f"Your notebooks: here, or in {DEFAULT_FOLDER}."),
    ] = None,
) -> None:
    """Run your saved notebooks, and show how many of each lesson's checks pass."""
    from rich.console import Console
    from rich.progress import track
    from rich.table import Table

    from fairfold_grader.student.progress import lesson_progress

    names = [path.name for path in blank_notebooks()]
    places = [folder] if folder else [Path(), DEFAULT_FOLDER]
    found = next((place for place in places if any((place / n).exists() for n in names)), None)
    if found is None:
        raise InputError(f"There are no lessons in {places[-1]}. `fairfold start` copies them.")
    checked = track(lesson_progress(found), "Checking your answers", len(names), transient=True)
    rows = sorted(checked, key=lambda row: row.lesson)

    table = Table("Lesson", "Passed", "Failed", "Not tried", "Written answer", box=None)
    for row in rows:
        counts = [str(row.verdicts[state]) for state in ("right", "not_yet", "not_tried")]
        cells = [*counts, "written" if row.written else "blank"] if row.verdicts else ["?"] * 4
        table.add_row(row.lesson, *cells)
    Console().print(table)
    for row in rows:
        if row.problem:
            typer.echo(f"{row.lesson}: {row.problem}")
