"""Old hand-ins and gradebooks are matched to a lesson by these ids, so none may go."""

import json
from pathlib import Path

import pytest

from fairfold.files import course_files
from fairfold_grader.exercises.catalogue import lesson_names

RELEASED = json.loads(Path(__file__).with_name("released_ids.json").read_text())


def test_every_lesson_is_listed():
    assert tuple(RELEASED) == lesson_names()


@pytest.mark.parametrize("lesson", RELEASED)
def test_a_lesson_keeps_its_cell_ids(lesson):
    # An answer's id holds its exercise's name.
    notebook = json.loads((course_files() / "notebooks" / f"{lesson}.ipynb").read_bytes())
    present, released = {cell["id"] for cell in notebook["cells"]}, set(RELEASED[lesson].split())
    assert released - present == set(), "Put these cells back"
    assert present - released == set(), "Add these to released_ids.json"
