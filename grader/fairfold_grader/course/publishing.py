"""Bringing the penalties, grades.csv, the feedback and the report up to date. Nothing is run."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection

from fairfold_grader.course import gradebook as db
from fairfold_grader.course.folder import Course
from fairfold_grader.course.grade_sheet import sheet_line, write_grades
from fairfold_grader.course.reading import read_class
from fairfold_grader.course.results import Status, SubmissionResult
from fairfold_grader.reports import write_pages


def publish(course: Course, book: Connection) -> Counter[Status]:
    statuses: Counter[Status] = Counter()
    penalties: dict[str, float] = {}

    def results() -> Iterator[SubmissionResult]:
        for result, unsaved in read_class(course, book):
            statuses[result.status] += 1
            penalties.update(unsaved)
            lines.append(sheet_line(result))
            yield result

    lines: list[list[str]] = []
    write_pages(course, results())
    with db.transaction(book):
        changes = [{"row": row, "late_submission_penalty": cost} for row, cost in penalties.items()]
        db.update_each(book, db.SUBMITTED_NOTEBOOK, changes)
    write_grades(course, lines)
    return statuses
