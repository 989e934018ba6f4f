"""One student's page for one assignment."""

from collections.abc import Sequence
from typing import Literal

from fairfold_grader.course.results import ExerciseResult, SubmissionResult
from fairfold_grader.reports.handouts import Handout
from fairfold_grader.reports.rendering import render

Standing = Literal["full", "part", "wrong", "blank", "waiting"]
STANDINGS: dict[Standing, str] = {
    "full": "Full marks",
    "part": "Part marks",
    "wrong": "No marks",
    "blank": "Not tried",
    "waiting": "Not marked yet",
}


def standing(exercise: ExerciseResult) -> Standing:
    """Go by the score, since the teacher's mark overrules a test."""
    if exercise.score is None:
        return "waiting"
    if exercise.max_score == 0 and exercise.state != "marked":
        failed: Standing = "blank" if exercise.state == "not_tried" else "wrong"
        return "full" if exercise.state == "right" else failed
    if exercise.score >= exercise.max_score:
        return "full"
    if exercise.score > 0:
        return "part"
    return "blank" if exercise.state == "not_tried" else "wrong"


def render_feedback(result: SubmissionResult, handout: Handout, notes: Sequence[str]) -> bytes:
    items = [(e, standing(e), handout.place(e)) for e in result.exercises]
    reread: dict[str, float] = {}
    for exercise, stands, place in items:
        if stands not in ("full", "waiting") and place.reread:
            lost = exercise.max_score - (exercise.score or 0)
            reread[place.reread] = reread.get(place.reread, 0) + lost
    return render(
        "feedback.html",
        result=result,
        title=handout.title,
        items=items,
        words=STANDINGS,
        reread=reread,
        earned=sum(e.score or 0 for e in result.exercises),
        waiting=sum(e.max_score for e in result.exercises if e.score is None),
        notes=notes,
    )
