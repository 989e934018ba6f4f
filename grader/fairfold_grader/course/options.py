"""What a teacher can choose for one run of grading."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """None leaves the choice to the course's config or to the runner's default."""

    force: bool = False
    jobs: int | None = None
    cell_timeout: float | None = None
    memory_mb: int | None = None
    scheduler: str | None = None
