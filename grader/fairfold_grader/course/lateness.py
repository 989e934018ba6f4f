"""How late a submission is and what that costs, from nbgrader's own records."""

import logging
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.plugins import BasePlugin, LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Connection, Row

from fairfold_grader.course import gradebook as db
from fairfold_grader.course.folder import Course

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Penalty:
    """A share of the score that was earned: once, or for each day that has begun."""

    percent: float
    daily: bool = False

    def cost(self, score: float, seconds_late: float) -> float:
        times = math.ceil(seconds_late / DAY) if self.daily else 1
        return round(score * min(1, times * self.percent / 100), 6)

    def __str__(self) -> str:
        return f"{self.percent:g}%{' a day' if self.daily else ''}" if self.percent else "none"


def penalty_of(book: Connection, assignment: str) -> Penalty | None:
    stored = db.row(book, db.DEADLINE, assignment=assignment)
    is_set = stored and stored.percent is not None
    return Penalty(stored.percent, stored.daily) if stored and is_set else None


class LatePenalty(BasePlugin):
    """Lets `nbgrader autograde` apply the penalties of `fairfold deadline`."""

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        with self.parent.gradebook.engine.connect() as book:
            penalty = penalty_of(book, self.parent.assignment_id)
        return penalty.cost(score, total_seconds_late) if penalty else None


@dataclass(frozen=True)
class Lateness:
    late: bool
    seconds: float | None  # None where only the LMS's flag is known


def lateness(due: datetime | None, submission: Row, flagged: bool) -> Lateness:
    if due and submission.timestamp:
        due += submission.extension or timedelta()
        seconds = max(0.0, (submission.timestamp - due).total_seconds())
        return Lateness(seconds > 0, seconds)
    # With no time to compare, an extension is taken to cover the submission.
    return Lateness(True, None) if flagged and not submission.extension else Lateness(False, 0)


class LateRule:
    """An assignment's penalty: that of `fairfold deadline`, or else the course's own plugin."""

    def __init__(self, course: Course, book: Connection, assignment: str) -> None:
        self.penalty = penalty_of(book, assignment)
        self._step = AssignLatePenalties(config=course.config, log=_silent_log())
        self._step.assignment_id = assignment
        self._step.db_url = db.database_url(course).render_as_string(hide_password=False)
        self._step.init_plugin()
        plugin = self._step.plugin_inst
        self.shared_with_nbgrader = isinstance(plugin, LatePenalty)
        is_idle = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
        self._plugin = None if is_idle or self.shared_with_nbgrader else plugin

    def cost(self, notebook: Row, name: str, student: str, score: float, late: Lateness) -> float:
        """Return the penalty on one of a submission's notebooks, which has earned `score`."""
        if self.penalty is None and self._plugin is None:
            return notebook.late_submission_penalty or 0.0  # Whatever the teacher set by hand.
        if self.penalty and late.late:
            return self.penalty.cost(score, late.seconds or 1)
        if self._plugin and late.seconds:
            self._step.notebook_id, self._step.student_id = name, student
            cost = self._plugin.late_submission_penalty(student, score, late.seconds)
            return min(max(cost or 0.0, 0.0), score)
        return 0.0


def _silent_log() -> logging.Logger:
    log = logging.getLogger(__name__)
    log.disabled = True
    return log
