"""What students and editors do to notebooks. Each function changes the cell at one position."""

import copy
import json

from hypothesis import strategies as st


def _grading(cell):
    return cell["metadata"].get("nbgrader", {})


def _new(kind, text):
    return {"cell_type": kind, "metadata": {}, "source": text}


def duplicate(cells, at, _):
    cells.insert(at + 1, {**copy.deepcopy(cells[at]), "id": f"copy-{len(cells)}"})


def paste_elsewhere(cells, at, other):
    cells.insert(other, copy.deepcopy(cells[at]))


def delete(cells, at, _):
    del cells[at]


def edit(cells, at, other):
    edits = ["pass", "", "# " + cells[at]["source"].replace("\n", "\n# ")]
    cells[at]["source"] = [*edits, cells[at]["source"] + "\nprint('done')"][other % 4]


def move(cells, at, other):
    cells.insert(other, cells.pop(at))


def retype(cells, at, other):
    kinds = [kind for kind in ("code", "markdown", "raw") if kind != cells[at]["cell_type"]]
    cells[at]["cell_type"] = kinds[other % 2]


def cut_and_paste(cells, at, other):
    cells.insert(at + other % 2, _new(cells[at]["cell_type"], cells[at]["source"]))
    cells[at + 1 - other % 2]["source"] = ""


def retype_in_new_cell(cells, at, _):
    cells[at] = _new(cells[at]["cell_type"], cells[at]["source"])


def split(cells, at, other):
    head, _, tail = cells[at]["source"].rpartition("\n")
    if head and tail.lstrip().startswith("return"):
        second = copy.deepcopy(cells[at]) if other % 2 else _new("code", "")
        cells[at]["source"], second["source"] = head, tail
        cells.insert(at + 1, second)


def merge_with_next(cells, at, other):
    if at + 1 < len(cells) and cells[at]["cell_type"] == cells[at + 1]["cell_type"] == "code":
        text = cells[at]["source"] + "\n\n" + cells[at + 1]["source"]
        cells[at : at + 2] = [{**cells[at + other % 2], "source": text}]


def add_below(cells, at, other):
    cells.insert(at + 1, _new("code", ["print('checking')", "", "scratch = 1", "1 / 0"][other % 4]))


def forge(cells, at, _):
    _grading(cells[at]).update(points=99, locked=False, solution=True, checksum="0" * 32)
    cells[at]["metadata"]["tags"] = ["skip-execution"]


TO_TESTS = [duplicate, paste_elsewhere, delete, edit, move, retype, add_below, forge]
TO_ANSWERS = [duplicate, move, retype, cut_and_paste, retype_in_new_cell, split, merge_with_next]
TO_ANSWERS += [add_below, forge]


@st.composite
def damaged(draw, work):
    """Return the bytes of `work` after accidents to up to four exercises, and an editor."""
    work = copy.deepcopy(work)
    cells = work["cells"]
    graded = [
        cell for cell in cells if _grading(cell).get("solution") or _grading(cell).get("grade")
    ]
    exercises = {}
    for cell in graded:
        name = _grading(cell)["grade_id"].split("-", 1)[-1]
        exercises.setdefault(name, []).append(cell)
    for name in draw(st.lists(st.sampled_from(sorted(exercises)), max_size=4, unique=True)):
        victim = draw(st.sampled_from(exercises[name]))
        accidents = TO_ANSWERS if _grading(victim)["solution"] else TO_TESTS
        if victim["cell_type"] == "markdown":
            accidents = [duplicate, retype, cut_and_paste, retype_in_new_cell, forge]
        at = next((n for n, cell in enumerate(cells) if cell is victim), None)
        if at is not None:
            draw(st.sampled_from(accidents))(cells, at, draw(st.integers(0, len(cells) - 1)))

    editor = draw(st.sampled_from(["jupyter", "no metadata", "colab", "no ids", "nothing"]))
    for cell in cells:
        if editor in ("no metadata", "colab", "nothing"):
            cell["metadata"] = {"id": cell.get("id", "x")} if editor == "colab" else {}
        if editor in ("colab", "no ids", "nothing"):
            cell.pop("id", None)
    if draw(st.booleans()):
        for cell in cells:
            cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)
    work["nbformat_minor"] = draw(st.integers(0, 5))
    work["metadata"] = draw(st.sampled_from([work["metadata"], {}, {"kernelspec": {"name": "ml"}}]))
    return json.dumps(work, indent=1).encode(
        draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    )
