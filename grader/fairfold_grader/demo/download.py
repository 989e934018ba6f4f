"""What Moodle would give the teacher of the generated class: a zip and a grading worksheet."""

import csv
import zipfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from fairfold_generator.sample_class import SampleStudent
from fairfold_grader.demo.work import handed_in

DUE = datetime(2026, 3, 13, 18, 0)
_COLUMNS = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Feedback comments"


def participant(student: SampleStudent) -> str:
    return str(1000 + student.number)


def write_zip(path: Path, students: Sequence[SampleStudent]) -> None:
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

        for student in students:
            file, content = handed_in(student)
            add(f"{student.name}_{participant(student)}_assignsubmission_file/{file}", content)
        add("whose is this.txt", b"Generated, to show a file that belongs to no student.\n")


def write_worksheet(path: Path, students: Sequence[SampleStudent]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(_COLUMNS.split(","))
        for student in students:
            time = f"{DUE + timedelta(minutes=student.minutes_late):%A, %d %B %Y, %I:%M %p}"
            sheet.writerow([f"Participant {participant(student)}", student.name, "", 100, time, ""])
        sheet.writerow(["Participant 1000", "Absent sample student", "", 100, "-", ""])
