"""The students' feedback pages and the teacher's report."""

from fairfold_grader.reports.pages import write_pages

__all__ = ["write_pages"]
