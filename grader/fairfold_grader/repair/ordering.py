"""Put the teacher's cells back where they belong, and every answer above its tests.

The student's cells otherwise keep their order, since they may depend on it.
"""

from fairfold_grader.repair.draft import Draft, Piece
from fairfold_grader.repair.template import Slot
from fairfold_grader.repair.text import words_in


def restore_order(draft: Draft) -> None:
    slots = draft.template.slots
    run = draft.in_order()
    filled = draft.filled()
    answer_of = _answer_of_each_test(slots)
    for piece in filled.values():
        if piece not in run and piece.slot and piece.slot.role == "answer":
            _lower(draft, piece, piece.slot, run)
    run = draft.in_order()
    for piece in _strays(draft, run, answer_of):
        draft.pieces.remove(piece)
    present = draft.filled()
    for slot in slots:
        if slot.role == "plain" or slot.index in present:
            continue
        if slot.role == "answer":
            piece = _stand_in(draft, slot)
        else:
            draft.note("moved" if slot.index in filled else "deleted", slot)
            piece = Piece.new(slot.cell_type, slot.text, slot)
        start, stop = draft.gap(slot, run)
        # What the student added there may finish an answer, so it runs before a test.
        answered_above = slot.index in answer_of and any(
            added.slot is None or added.slot.index < slot.index
            for added in draft.pieces[start:stop]
        )
        draft.pieces.insert(stop if answered_above else start, piece)
        run.append(piece)
        run.sort(key=lambda piece: piece.slot.index if piece.slot else 0)
    filled = draft.filled()
    for test, answer in answer_of.items():
        _lift(draft, filled[answer], filled[test])


def _answer_of_each_test(slots: tuple[Slot, ...]) -> dict[int, int]:
    pairs, answer = {}, None
    for slot in slots:
        if slot.role == "answer" and slot.cell_type == "code":
            answer = slot.index
        elif slot.role == "test" and answer is not None:
            pairs[slot.index] = answer
    return pairs


def _strays(draft: Draft, run: list[Piece], answer_of: dict[int, int]) -> list[Piece]:
    """Return the teacher's cells that are out of order, except tests moved with their answer."""
    ordered = set(run)
    strays = []
    moved_answer = None
    for piece in draft.pieces:
        if not piece.slot:
            continue
        if piece in ordered:
            moved_answer = None
        elif piece.slot.role == "answer":
            moved_answer = piece.slot.index
        elif piece.slot.teachers and answer_of.get(piece.slot.index, -1) != moved_answer:
            strays.append(piece)
    return strays


def _stand_in(draft: Draft, slot: Slot) -> Piece:
    """Return a cell for a missing answer. Its stub must not wipe out work done in another cell."""
    for piece in draft.pieces:
        host = piece.slot
        if host and host.cell_type == "code" and slot.names & (piece.names - host.names):
            draft.note("elsewhere", slot)
            return Piece.new("code", "# This answer is part of another cell.", slot)
    draft.note("absent", slot)
    return Piece.new(slot.cell_type, slot.text, slot)


def _lower(draft: Draft, answer: Piece, slot: Slot, run: list[Piece]) -> None:
    """Put an answer back that was moved above something that it uses."""
    position = draft.pieces.index(answer)
    needed = words_in(answer.text) - answer.names
    start, _ = draft.gap(slot, run)
    if any(piece.slot and piece.names & needed for piece in draft.pieces[position:start]):
        draft.pieces.insert(start - 1, draft.pieces.pop(position))
        draft.note("moved", slot)


def _lift(draft: Draft, answer: Piece, test: Piece) -> None:
    """Move an answer above its test, with the added cells that it needs."""
    top, bottom = draft.pieces.index(test), draft.pieces.index(answer)
    if bottom < top or not answer.slot:
        return
    lifted, needed = [answer], words_in(answer.text)
    for piece in reversed(draft.pieces[top:bottom]):
        if not (piece.slot or piece.copy_of) and piece.names & needed:
            lifted.insert(0, piece)
            needed |= words_in(piece.text)
    moving = set(lifted)
    draft.pieces[top:] = lifted + [piece for piece in draft.pieces[top:] if piece not in moving]
    draft.note("moved", answer.slot)
