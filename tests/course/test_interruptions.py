"""A run that is killed and started again ends as one that was never interrupted."""

import shutil
import subprocess
import sys

import pytest

from fairfold.errors import InputError
from fairfold_grader.course.folder import Course
from fairfold_grader.course.founding import locked
from tests.course.classes import (
    FAIRFOLD,
    RIGHT,
    grade,
    hand_in,
    homework,
    mark,
    query,
    results,
    stored_scores,
    write_source,
)

# Runs the real command, which kills itself on entering the named function for the nth time.
DOOMED = """
import importlib, sys, psutil
from fairfold_grader.course.startup import import_nbgrader
import_nbgrader()
module, name, count = sys.argv[1].split(":")
module, left = importlib.import_module(f"fairfold_grader.course.{module}"), int(count)
real = getattr(module, name)

def fatal(*arguments, **options):
    global left
    left -= 1
    if not left:
        print("killed", flush=True)
        psutil.Process().kill()
    return real(*arguments, **options)

setattr(module, name, fatal)
sys.argv[1:2] = []
from fairfold_grader.cli import main
main()
"""


def killed_at(point, course):
    command = [sys.executable, "-c", DOOMED, point, "grade", "--jobs=1", "--course", course.root]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0 and done.stdout.strip() == "killed", done.stderr


def outcome(course):
    files = [course.grades, *course.autograded.rglob("*"), *course.feedback.rglob("*")]
    names = sorted(str(path.relative_to(course.root)) for path in files)
    return names, course.grades.read_bytes(), stored_scores(course), results(course)


def test_kills_while_a_course_is_being_made(course, tmp_path):
    fresh = Course(tmp_path / "fresh")
    write_source(fresh, homework())
    shutil.copytree(course.submitted, fresh.submitted)
    for point in ["founding:replace_file:3", "layout:new_uuid:3", "autograding:replace_file:2"]:
        killed_at(point, fresh)
    grade(fresh)
    assert outcome(fresh) == outcome(course)
    assert query(fresh, "SELECT count(*) FROM alembic_version") == [(1,)]


def test_kills_while_marked_work_is_being_regraded(course, tmp_path):
    for student in ("student-a", "student-b"):
        mark(course, student, "why", 2, "Well put")
    hand_in(course, "student-a", {**RIGHT, "why": "No idea."})
    hand_in(course, "student-b", RIGHT)
    calm = Course(shutil.copytree(course.root, tmp_path / "calm"))
    grade(calm)
    points = [
        "autograding:save_record:1",
        "autograding:replace_file:1",
        "publishing:write_grades:1",
    ]
    for point in points:
        killed_at(point, course)
    assert grade(course).executed == 0
    assert outcome(course) == outcome(calm)
    assert results(course)["student-b"].score == 5
    assert "the mark 2" in results(course)["student-a"].notes[0]


def test_a_second_run_on_a_busy_course_is_refused_and_changes_nothing(course):
    before = (course.root / "gradebook.db").read_bytes()
    with locked(course):
        command = [*FAIRFOLD, "grade", "--force", "--course", course.root]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "Another fairfold command" in done.stderr
    assert (course.root / "gradebook.db").read_bytes() == before


def test_a_sheet_that_excel_holds_open_gets_a_plain_message(course, monkeypatch):
    replace = type(course.grades).replace

    def as_on_windows(draft, target):
        if target == course.grades:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    before = course.grades.read_bytes()
    mark(course, "student-a", "why", 2)
    monkeypatch.setattr(type(course.grades), "replace", as_on_windows)
    with pytest.raises(InputError, match="open in Excel"):
        grade(course)
    assert course.grades.read_bytes() == before
    assert not list(course.root.glob(".*.part"))
