"""What the runner is given and what it gives back. It knows nothing of courses or points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fairfold_grader.exercises.probe import Probe


@dataclass(frozen=True)
class Limits:
    """The caps on one submission."""

    cell_seconds: float = 60
    submission_seconds: float = 600
    memory_mb: int = 2048
    output_kb: int = 1024
    file_mb: int = 100
    processes: int = 64


@dataclass(frozen=True)
class Job:
    """One submission's notebook: each cell is source to run, or a probe of the student's answer."""

    key: str
    cells: tuple[str | Probe, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class CellResult:
    """`outputs` are valid nbformat outputs. `stopped` says why the runner cut the cell short."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    observation: Any = None
    stopped: str | None = None


@dataclass(frozen=True)
class Result:
    """One `CellResult` for each of the job's cells."""

    key: str
    cells: tuple[CellResult, ...]
