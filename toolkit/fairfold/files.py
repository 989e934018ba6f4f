"""Where the course's notebooks and data are, in a checkout and in an installed wheel."""

from pathlib import Path


def course_files() -> Path:
    """Return the folder that holds `notebooks/`, `solutions/` and `data/`."""
    package = Path(__file__).resolve().parent
    checkout = package.parent.parent
    # An editable install leaves a stale copy in site-packages, so ask where this module lives.
    return package / "course_files" if (package / "course_files").is_dir() else checkout


DATA = course_files() / "data"
