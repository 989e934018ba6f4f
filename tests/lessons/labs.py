"""Each lesson's labs and pictures, made with the arguments that its notebook gives them."""

import importlib

from fairfold_grader.exercises.catalogue import lesson_names


def recipes(lesson):
    """Return {name: (make, refit)}. See benchmarks/lab_refits/."""
    return importlib.import_module(f"benchmarks.lab_refits.l{lesson}").LABS


def every_lab():
    return [(lesson, name) for lesson in lesson_names() for name in recipes(lesson)]
