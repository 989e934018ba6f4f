"""What a check concludes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    """`evidence` quotes the inputs, so it is shown in practice and never after grading."""

    state: Literal["right", "not_yet", "not_tried"]
    evidence: str = ""
    finding: str = ""
    diagnosis: str = ""

    @property
    def headline(self) -> str:
        return {"right": "Right.", "not_yet": "Not yet.", "not_tried": "Not tried."}[self.state]
