"""One module for each lesson, with `LABS = {name: (make, refit)}`.

`make()` builds the lab as the notebook does. `refit(**values)` does the fitting and scoring that
one frame needs, no more, as a lab written with `interact` would at each move. It is None for a
still picture.
"""
