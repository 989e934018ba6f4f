"""The places in a course folder, which is a plain nbgrader course."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def source(self) -> Path:
        return self.root / "source"

    @property
    def release(self) -> Path:
        return self.root / "release"

    @property
    def submitted(self) -> Path:
        return self.root / "submitted"

    @property
    def autograded(self) -> Path:
        return self.root / "autograded"

    @property
    def feedback(self) -> Path:
        return self.root / "feedback"

    @property
    def private(self) -> Path:
        """Fairfold's own records, which nbgrader does not read."""
        return self.root / ".fairfold"

    @property
    def secret(self) -> Path:
        return self.private / "secret"
