"""The students' feedback pages and the teacher's report."""

from fairfold_grader.reports.pages import feedback_page, write_pages

__all__ = ["feedback_page", "write_pages"]
