import copy
import json

import pytest
from nbformat import from_dict
from nbgrader.utils import compute_checksum, determine_grade

from fairfold_grader.repair import Unreadable, make_template, reading
from tests.repair import damage
from tests.repair.homework import (
    ESSAY,
    POINTS,
    RELEASE,
    RIGHT,
    SOURCE,
    WRONG,
    answered,
    cell,
    notebook,
    passed,
    place,
    repaired,
    text_of,
)

EVERYTHING = set(POINTS)


def test_well_formed_work_has_no_note_and_keeps_its_cells():
    work = answered()
    work["cells"].insert(4, cell("code", "assert squares(2) == [1, 4]", cell_id="tried-it"))
    work["cells"].insert(0, cell("markdown", "My notes", cell_id="mine"))
    result = repaired(work)
    assert result.repairs == ()
    changed = [
        new.id
        for old, new in zip(work["cells"], result.notebook.cells, strict=True)
        if old["source"] != new.source
    ]
    assert changed == ["id-test-squares"]
    assert "squares(3)" in text_of(result, "test-squares")


@pytest.mark.parametrize(
    ("accident", "name", "other", "note"),
    [
        (damage.duplicate, "root", 0, "more than one copy of root"),
        (damage.duplicate, "test-root", 0, "more than one copy of test-root"),
        (damage.delete, "test-root", 0, "test-root had been deleted"),
        (damage.delete, "setup", 0, "setup had been deleted"),
        (damage.edit, "test-root", 0, "test-root had been edited"),
        (damage.move, "test-total", 0, "test-total had been moved"),
        (damage.move, "test-total", 13, "test-total had been moved"),
        (damage.move, "total", 13, "total had been moved"),
        (damage.move, "total", 0, "total had been moved"),
        (damage.retype, "root", 0, "cell type of root"),
        (damage.cut_and_paste, "root", 0, "work for root was found in another cell"),
        (damage.cut_and_paste, "why", 1, "work for why was found in another cell"),
        (damage.retype_in_new_cell, "total", 0, "labels were gone from total"),
        (damage.split, "root", 0, "root had been split"),
        (damage.merge_with_next, "total", 0, "test-total had been merged"),
        (damage.merge_with_next, "total", 1, "work for total was found"),
    ],
)
def test_each_repair_restores_full_marks_and_is_noted(accident, name, other, note):
    work = answered()
    accident(work["cells"], place(work, name), other)
    result = repaired(work)
    assert passed(result) == EVERYTHING
    assert text_of(result, "why") == ESSAY
    assert note in " ".join(result.repairs)


@pytest.mark.parametrize(
    ("first", "second", "offset", "passes"),
    [
        (WRONG, RIGHT, 1, True),
        (RIGHT, WRONG, 1, False),
        (WRONG, RIGHT, 2, False),
        (RIGHT, WRONG, 2, True),
    ],
)
def test_two_copies_of_an_answer_are_graded_as_the_notebook_runs(first, second, offset, passes):
    work = answered({**RIGHT, "root": first["root"]})
    at = place(work, "root")
    work["cells"].insert(at + offset, {**work["cells"][at], "source": second["root"]})
    result = repaired(work)
    assert ("root" in passed(result)) == passes
    assert text_of(result, "root") == (RIGHT if passes else WRONG)["root"]


def test_a_test_edited_to_supply_the_right_value_earns_nothing():
    work = answered(
        {**RIGHT, "total": WRONG["total"], "test-total": "total = 12\nassert total == 12"}
    )
    assert passed(repaired(work)) == EVERYTHING - {"total"}


def test_a_deleted_answer_comes_back_blank_and_never_as_the_solution():
    work = answered()
    for name in ("root", "why"):
        del work["cells"][place(work, name)]
    for template in (make_template("h", "h", SOURCE, RELEASE), make_template("h", "h", SOURCE)):
        result = repaired(work, template)
        assert passed(result) == EVERYTHING - {"root"}
        assert "sqrt" not in json.dumps(result.notebook)
        assert text_of(result, "why") == "YOUR ANSWER HERE"
        assert result.repairs == ("No work was found for root and why; put back blank.",)


@pytest.mark.parametrize(("text", "score"), [("YOUR ANSWER HERE\n", 0), (" ", 0), (ESSAY, None)])
def test_nbgrader_knows_a_blank_written_answer_by_its_checksum(text, score):
    result = repaired(answered({"why": text})).notebook
    assert determine_grade(result.cells[place(result, "why")]) == (score, 3)
    test = result.cells[place(result, "test-squares")]
    assert test.metadata.nbgrader.checksum == compute_checksum(test)


def test_a_written_answer_typed_under_the_question_is_found():
    work = answered({})
    work["cells"][place(work, "ask-why")]["source"] += f"\n\n{ESSAY}"
    assert text_of(repaired(work), "why") == ESSAY


def test_both_halves_of_a_written_answer_reach_the_marker_with_their_pictures():
    work = answered()
    at = place(work, "why")
    picture = {"a.png": {"image/png": "AAAA"}}
    work["cells"].insert(at, {**work["cells"][at], "source": "First.", "attachments": picture})
    result = repaired(work).notebook
    assert result.cells[at].source == f"First.\n\n{ESSAY}"
    assert result.cells[at].attachments == picture


def test_an_answer_below_a_blank_stub_or_at_the_end_is_found_with_its_helper():
    work = answered({name: text for name, text in RIGHT.items() if name != "root"})
    work["cells"] += [cell("code", "half = 0.5"), cell("code", "def root(x):\n    return x**half")]
    assert passed(repaired(work)) == EVERYTHING


def test_an_import_added_to_the_teachers_cell_is_kept_and_nothing_else():
    setup = "import math\nfrom math import sqrt\ntotal_of = sum"
    answers = {"setup": setup, "root": "root = sqrt", "total": "total = total_of(prices)"}
    assert passed(repaired(answered({**RIGHT, **answers}))) == EVERYTHING - {"total"}


@pytest.mark.parametrize(
    "added",
    [
        "from google.colab import drive\nfrom math import sqrt",
        "from math import sqrt  # for the last exercise",
        "from math import (\n    floor,\n    sqrt,\n)",
    ],
)
def test_an_added_import_is_kept_however_it_is_written(added):
    answers = {"setup": f"import math\n{added}", "root": "root = sqrt"}
    assert passed(repaired(answered({**RIGHT, **answers}))) == EVERYTHING


def test_a_test_that_the_teacher_fixed_since_is_not_blamed_on_the_student():
    work = answered({**RIGHT, "test-root": "assert root(9) == 4"})
    old = work["cells"][place(work, "test-root")]
    old["metadata"]["nbgrader"]["checksum"] = compute_checksum(from_dict(old))
    result = repaired(work)
    assert (passed(result), result.repairs) == (EVERYTHING, ())


def test_forged_cells_outputs_and_tags_are_dropped():
    work = answered(WRONG)
    work["cells"].append(cell("code", "pass", "bonus", grade=True, points=50))
    for each in work["cells"]:
        each["metadata"]["tags"] = ["skip-execution"]
        each["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "forged"}]
    result = repaired(work)
    assert passed(result) == set()
    assert not any(word in json.dumps(result.notebook) for word in ("bonus", "skip", "forged"))


def test_the_kernel_the_format_and_the_byte_order_mark_are_noted():
    work = {**answered(), "nbformat_minor": 0, "metadata": {"kernelspec": {"name": "ml"}}}
    result = repaired(json.dumps(work).encode("utf-8-sig"))
    assert result.notebook.metadata.kernelspec.name == "python3"
    for note, word in zip(result.repairs, ["byte-order mark", "4.0", "'ml'"], strict=True):
        assert word in note


WHOLE = json.dumps(answered(), indent=1).encode()
UNREADABLE = {
    "is empty": b" \n",
    "is cut off": WHOLE[:900],
    "is damaged at line": WHOLE.replace(b'"code",', b'"code"', 1),
    "merge conflict": WHOLE.replace(b"\n", b"\n<<<<<<< HEAD\n", 1),
    "is a PDF": b"%PDF-1.7\n\xe2\xe3",
    "is a web page": b"<!DOCTYPE html><html>",
    "is a script": b"import math\n",
    "not saved as UTF-8": WHOLE.replace(b"Sums", b"S\xe9ms"),
    "no list of cells": b"[1, 2]",
    "format 3": b'{"worksheets": []}',
    "5,000,000 lists": b"[" + b"[]," * 5_000_000 + b"[]]",
    "nested too deeply": b"[" * 200_000,
    "over the limit of 5,000": json.dumps(notebook([{}] * 5001)).encode(),
    "none of the exercises": json.dumps(notebook([cell("code", "print(1)")])).encode(),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_cannot_be_graded_names_its_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        repaired(UNREADABLE[cause])


def test_a_notebook_is_cut_off_wherever_it_ends():
    for length in range(1, len(WHOLE), 7):
        with pytest.raises(Unreadable, match="cut off"):
            repaired(WHOLE[:length])


def test_a_notebook_past_the_limit_is_refused_by_name(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(reading.MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match=r"huge\.ipynb is larger than the limit of 100 MB"):
        reading.read_notebook(tmp_path / "huge.ipynb")


def test_thousands_of_copies_of_a_cell_are_one_answer():
    work = answered()
    at = place(work, "root")
    work["cells"][at:at] = [copy.copy(work["cells"][at]) for _ in range(4900)]
    assert passed(repaired(work)) == EVERYTHING


def test_a_copy_of_the_teachers_notebook_is_noted():
    work = copy.deepcopy(SOURCE)
    work["cells"][place(work, "total")]["source"] = (
        "### BEGIN SOLUTION\ntotal = 12\n### END SOLUTION"
    )
    assert "solution markers" in " ".join(repaired(work).repairs)
