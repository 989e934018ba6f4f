"""Damage never costs right work a point, and never wins one for wrong work."""

import contextlib
import json

import nbformat
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbgrader.nbgraderformat import MetadataValidator

from fairfold.files import course_files
from fairfold_grader.repair import Unreadable, read_template
from tests.repair.damage import damaged
from tests.repair.homework import (
    ESSAY,
    POINTS,
    RIGHT,
    TEMPLATE,
    WRONG,
    answered,
    label,
    passed,
    repaired,
    text_of,
)


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def assert_teachers_structure(result, template):
    found = {label(cell): cell for cell in result.notebook.cells if label(cell)}
    assert len(found) == sum(1 for cell in result.notebook.cells if "nbgrader" in cell.metadata)
    assert found.keys() == {slot.grade_id for slot in template.slots} - {""}
    assert len({cell.id for cell in result.notebook.cells}) == len(result.notebook.cells)
    for slot in template.slots:
        if slot.grade_id:
            assert found[slot.grade_id].metadata == slot.metadata
            assert found[slot.grade_id].cell_type == slot.cell_type
        if slot.teachers:
            assert found[slot.grade_id].source == slot.text


@seeded(600)
@given(damaged(answered()))
def test_a_damaged_right_notebook_earns_full_marks(content):
    result = repaired(content)
    assert passed(result) == set(POINTS)
    assert text_of(result, "why") == ESSAY
    assert_teachers_structure(result, TEMPLATE)


@seeded(400)
@given(st.data())
def test_damage_wins_nothing_for_a_wrong_or_blank_answer(data):
    kinds = {name: data.draw(st.sampled_from([RIGHT, WRONG, {}])) for name in POINTS}
    answers = {name: kind[name] for name, kind in kinds.items() if kind}
    result = repaired(data.draw(damaged(answered({**answers, "why": ESSAY}))))
    assert passed(result) <= {name for name, kind in kinds.items() if kind is RIGHT}


@seeded(40)
@given(damaged(answered()))
def test_the_result_is_valid_for_jupyter_and_nbgrader_and_needs_no_more_repair(content):
    first = repaired(content).notebook
    nbformat.validate(first)
    MetadataValidator().validate_nb(first)
    assert repaired(first).repairs == ()


LESSON = read_template(
    "01_metrics",
    *(course_files() / part / "01_metrics.ipynb" for part in ("solutions", "notebooks")),
)


def worked_lesson():
    work = nbformat.read(course_files() / "notebooks" / "01_metrics.ipynb", 4)
    for cell in work.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            mine = f"'{cell.id} by the student'"
            code = cell.cell_type == "code"
            cell.source = cell.source.replace("...", mine) if code else mine
    return json.loads(json.dumps(work))


@seeded(200)
@given(damaged(worked_lesson()))
def test_every_answer_of_a_real_lesson_is_found_and_stays_above_its_check(content):
    result = repaired(content, LESSON)
    assert_teachers_structure(result, LESSON)
    order = [label(cell) for cell in result.notebook.cells]
    for slot in LESSON.slots:
        if slot.role == "answer":
            assert f"{slot.grade_id} by the student" in text_of(result, slot.grade_id)
        elif slot.role == "test":
            assert order.index(slot.grade_id.replace("check", "answer", 1)) < order.index(
                slot.grade_id
            )


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@seeded(150)
@given(st.data())
def test_any_json_in_any_field_is_repaired_or_unreadable(data):
    work = answered()
    cell = data.draw(st.sampled_from(work["cells"]))
    holder = data.draw(st.sampled_from([work, work["metadata"], cell, cell["metadata"]]))
    holder[data.draw(st.sampled_from([*holder, "attachments"]))] = data.draw(JUNK)
    with contextlib.suppress(Unreadable):
        result = repaired(work)
        assert_teachers_structure(result, TEMPLATE)
        nbformat.validate(result.notebook)
        assert json.dumps(result.notebook, ensure_ascii=False).encode("utf-8")
