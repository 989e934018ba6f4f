"""A small plain nbgrader assignment, a student's copy of it, and a scorer that runs the cells."""

import copy
import json

from fairfold_grader.repair import make_template, repair
from fairfold_grader.repair.reading import parse_notebook

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
ESSAY = "Squaring makes one large miss count for more."
RIGHT = {
    "squares": "def squares(n):\n    roots = range(1, n + 1)\n    return [i * i for i in roots]",
    "total": "total = sum(prices)",
    "root": "def root(x):\n    value = math.sqrt(x)\n    return value",
    "why": ESSAY,
}
WRONG = {
    # It passes the test that students see, and fails the hidden one.
    "squares": "def squares(n):\n    numbers = [1, 4]\n    return numbers",
    "total": "total = max(prices)",
    "root": "def root(x):\n    value = x / 2\n    return value",
}
POINTS = {"squares": 1, "total": 2, "root": 4}


def cell(kind, text, name=None, cell_id=None, **flags):
    made = {"cell_type": kind, "id": cell_id or f"id-{name}", "metadata": {}, "source": text}
    if name:
        grading = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = {**grading, "grade_id": name, **flags}
    return {**made, "outputs": [], "execution_count": None} if kind == "code" else made


def notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}


def _build(teacher):
    def answer(name, head=""):
        stub = head + "\n".join(("    " if head else "") + line for line in CODE_STUB.split("\n"))
        return cell("code", RIGHT[name] if teacher else stub, name, solution=True)

    def test(name, text, hidden=""):
        if hidden and teacher:
            text += f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        return cell("code", text, f"test-{name}", grade=True, locked=True, points=POINTS[name])

    essay = "The teacher's model answer." if teacher else "YOUR ANSWER HERE"
    return notebook(
        [
            cell("markdown", "# Sums and roots\nAnswer every question below.", cell_id="title"),
            cell("code", "import math", "setup", locked=True),
            cell("markdown", "Write `squares`, which lists the first squares.", cell_id="ask-1"),
            answer("squares", "def squares(n):\n"),
            test("squares", "assert squares(2) == [1, 4]", "assert squares(3) == [1, 4, 9]"),
            cell("code", "prices = [3, 4, 5]", cell_id="prices"),
            answer("total"),
            test("total", "assert total == 12"),
            # A test that is left below this cell sees the wrong value.
            cell("code", "total = 'used again for something else'", cell_id="reuse"),
            answer("root", "def root(x):\n"),
            test("root", "assert root(9) == 3\nassert root(16) == 4"),
            cell("markdown", "Why does squaring change the ranking?", cell_id="ask-why"),
            cell("markdown", essay, "why", solution=True, grade=True, points=3),
            cell("markdown", "That is the end of this homework.", cell_id="end"),
        ]
    )


SOURCE, RELEASE = _build(teacher=True), _build(teacher=False)
TEMPLATE = make_template("homework", "homework", SOURCE, RELEASE)


def label(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def answered(answers=RIGHT, release=RELEASE):
    work = copy.deepcopy(release)
    for each in work["cells"]:
        each["source"] = answers.get(label(each), each["source"])
    return work


def place(work, name):
    return next(n for n, each in enumerate(work["cells"]) if name in (label(each), each.get("id")))


def repaired(work, template=TEMPLATE):
    content = work if isinstance(work, bytes) else json.dumps(work).encode()
    return repair(parse_notebook(content, "work.ipynb"), template)


def passed(result):
    """Run the cells as nbgrader would, and return the exercises whose tests pass."""
    namespace, names = {}, set()
    for each in result.notebook.cells:
        if each.cell_type == "code":
            try:
                exec(each.source, namespace)
            except Exception:
                continue
            if each.metadata.get("nbgrader", {}).get("grade"):
                names.add(label(each).removeprefix("test-"))
    return names


def text_of(result, name):
    return result.notebook.cells[place(result.notebook, name)].source
