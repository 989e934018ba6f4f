"""Run the real `fairfold` command, and edit notebooks as a student would."""

import subprocess
import sys

import nbformat


def fairfold(*arguments, cwd=None):
    command = [sys.executable, "-m", "fairfold_grader", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def write_answers(path, **answers):
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    for name, source in answers.items():
        cells[f"answer-{name}"].source = source
    nbformat.write(notebook, path)
