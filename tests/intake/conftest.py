import pytest

from fairfold_grader.course.folder import Course
from tests.intake.downloads import Teacher


@pytest.fixture
def teacher(tmp_path):
    return Teacher(Course(tmp_path / "course"))
