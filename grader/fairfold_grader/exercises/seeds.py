"""Each student's grading inputs come from the course's secret, so nobody can know them ahead."""

import hmac
import secrets
from pathlib import Path


def grading_seed(secret: bytes, student: str, exercise: str) -> int:
    message = f"{student}\0{exercise}".encode(errors="surrogateescape")
    return int.from_bytes(hmac.digest(secret, message, "sha256")[:16])


def seed_under_nbgrader(exercise: str) -> int:
    """The seed inside `nbgrader autograde`, which runs in COURSE/autograded/STUDENT/LESSON."""
    for course in STARTED_IN.parents:
        secret = course / ".fairfold" / "secret"
        if secret.is_file():
            return grading_seed(secret.read_bytes(), STARTED_IN.parent.name, exercise)
    # A lesson copied into a course that Fairfold never set up still needs unknown inputs.
    return secrets.randbits(128)


# Taken when the lesson is opened, before a student's cell can change the folder.
STARTED_IN = Path.cwd()
