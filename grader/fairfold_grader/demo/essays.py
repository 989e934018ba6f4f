"""Generated answers to the written question of 01_metrics, and generated marks for them."""

from collections.abc import Sequence
from typing import NamedTuple

EXERCISE = "choose_a_metric"


class Line(NamedTuple):
    """Two attempts at one line of the rubric, and the comment on the weaker."""

    strong: str
    weak: str
    comment: str


LINES = (
    Line(
        "It can let a wrong dose through or flag a correct one. The first can harm a patient "
        "and the second only wastes minutes, so the first is worse.",
        "It can give false positives and false negatives.",
        "Say what each mistake means in the pharmacy, and which is worse.",
    ),
    Line(
        "I would put a price on each mistake and compare the total cost.",
        "I would use accuracy, because it counts both.",
        "Work out the accuracy of a model that flags nothing.",
    ),
    Line(
        "That would not tell us whether fewer patients are harmed, as some errors are far graver.",
        "The score would not tell us everything.",
        "Name one thing that the score leaves out.",
    ),
)


def essay_text(earned: Sequence[bool]) -> str:
    parts = (line.strong if good else line.weak for line, good in zip(LINES, earned, strict=True))
    return " ".join(["(Generated answer.)", *parts])


def essay_comment(earned: Sequence[bool]) -> str:
    advice = [line.comment for line, good in zip(LINES, earned, strict=True) if not good]
    return " ".join(["(Generated mark.)", *(advice or ["All three points are there."])])
