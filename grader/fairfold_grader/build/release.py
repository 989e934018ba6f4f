"""Make the student's copy from the teacher's, with nbgrader's own steps."""

import copy
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearOutput, ClearSolutions, ComputeChecksums, LockCells


class WriteStubs(ClearSolutions):
    """Leave dots where nbgrader would leave a `raise`, so that a blank never stops Run All."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, cell_index: int
    ) -> tuple[NotebookNode, Any]:
        stub = cell.metadata.get("fairfold", {}).get("stub")
        if stub is None:
            return super().preprocess_cell(cell, resources, cell_index)
        stock = ClearSolutions(code_stub={resources["language"]: stub}, text_stub=stub)
        return stock.preprocess_cell(cell, resources, cell_index)


PREPROCESSORS = [
    WriteStubs if step is ClearSolutions else step
    for step in GenerateAssignment.preprocessors.default()
]


def student_copy(solution: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(solution)
    for step in (LockCells, WriteStubs, ClearOutput, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook
