"""A notebook under repair: the student's cells, and the notes on what was done to them."""

from dataclasses import dataclass, field
from functools import cached_property

from fairfold_grader.repair.reading import SavedCell
from fairfold_grader.repair.template import Slot, Template
from fairfold_grader.repair.text import names_defined, words_in

NOTES = {
    "unlabelled": "Grading labels were gone from {}; matched by cell id or content.",
    "duplicated": "There was more than one copy of {}; graded as the notebook runs.",
    "merged": "{} had been merged with another cell; separated again.",
    "split": "{} had been split; joined again.",
    "retyped": "The cell type of {} had been changed; changed back.",
    "edited": "{} had been edited; the teacher's text was restored.",
    "moved": "{} had been moved; put back in place.",
    "deleted": "{} had been deleted, or added since; restored from the teacher's notebook.",
    "elsewhere": "The work for {} was found in another cell.",
    "absent": "No work was found for {}; put back blank.",
}


@dataclass(eq=False)
class Piece:
    """One cell of the draft, and the slot that it is taken to fill."""

    saved: SavedCell
    text: str
    slot: Slot | None = None
    copy_of: Slot | None = None
    # Typed into one of the teacher's cells: kept only if it turns out to be a missing answer.
    spare: bool = False

    @classmethod
    def new(cls, cell_type: str, text: str, slot: Slot | None = None) -> "Piece":
        return cls(SavedCell(cell_type, text), text, slot)

    @cached_property
    def names(self) -> frozenset[str]:
        return names_defined(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of its start: pasted data or a picture can make a cell very long."""
        return words_in(self.text[:20_000])


@dataclass
class Draft:
    template: Template
    pieces: list[Piece]
    noted: dict[str, dict[int, str]] = field(default_factory=dict)

    def note(self, kind: str, slot: Slot) -> None:
        if slot.grade_id:
            self.noted.setdefault(kind, {})[slot.index] = slot.grade_id

    def notes(self) -> list[str]:
        return [
            text.format(_listed([name for _, name in sorted(self.noted[kind].items())]))
            for kind, text in NOTES.items()
            if kind in self.noted
        ]

    def filled(self) -> dict[int, Piece]:
        return {piece.slot.index: piece for piece in self.pieces if piece.slot}

    def in_order(self) -> list[Piece]:
        """Return the weightiest run of pieces that keeps the teacher's order.

        Of equal runs the later wins, as the later of two definitions does when a notebook runs.
        """
        placed = [(piece, piece.slot) for piece in self.pieces if piece.slot]
        indices = [slot.index for _, slot in placed]
        if indices == sorted(set(indices)):
            return [piece for piece, _ in placed]
        best: list[tuple[int, int]] = [(0, -1)] * (len(self.template.slots) + 1)
        previous = []
        for position, (_, slot) in enumerate(placed):
            weight, before = max(best[: slot.index + 1])
            previous.append(before)
            # The student's own cells weigh more, so that a swap counts against the teacher's.
            best[slot.index + 1] = (weight + (2 if slot.teachers else 3), position)
        run = []
        position = max(best)[1]
        while position >= 0:
            run.append(placed[position][0])
            position = previous[position]
        return run[::-1]

    def gap(self, slot: Slot, run: list[Piece]) -> tuple[int, int]:
        """Return the positions between the slot's nearest neighbours in `run`."""
        before = [piece for piece in run if piece.slot and piece.slot.index < slot.index]
        after = [piece for piece in run if piece.slot and piece.slot.index > slot.index]
        return (
            self.pieces.index(before[-1]) + 1 if before else 0,
            self.pieces.index(after[0]) if after else len(self.pieces),
        )


def _listed(names: list[str]) -> str:
    if len(names) > 4:
        names = [*names[:3], f"{len(names) - 3} more cells"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
