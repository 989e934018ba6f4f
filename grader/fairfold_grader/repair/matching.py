"""Work out which of the teacher's cells each of the student's cells is."""

import re

from fairfold_grader.repair.draft import Draft, Piece
from fairfold_grader.repair.template import Slot, checksum
from fairfold_grader.repair.text import cut_around, likeness, lines_of, words_in

ALIKE = 0.6
LONGEST_JOINED = 100_000  # characters; each join copies the text so far
_IMPORT = re.compile(
    r"^(?:from [\w.]+ )?import (?:[\w., *]++|\([\w\s,]++\) *+)(?=#|$)", re.MULTILINE
)
MOST_IMPORTS = 50
_RETURN = re.compile(r"^[ \t]+return\b", re.MULTILINE)


def match_cells(draft: Draft) -> None:
    """Leave at most one piece in each slot: by label, by id, by text, and then by likeness."""
    _match_labels(draft)
    _match_text(draft)
    if _vacant(draft):
        _separate_merged(draft)
        _match_text(draft)
        _match_alike(draft)
    _join_split(draft)
    _choose_copies(draft)
    _undo_edits(draft)


def _vacant(draft: Draft) -> list[Slot]:
    filled = draft.filled()
    return [slot for slot in draft.template.slots if slot.index not in filled]


def _match_labels(draft: Draft) -> None:
    by_label = {slot.grade_id: slot for slot in draft.template.slots if slot.grade_id}
    for piece in draft.pieces:
        piece.slot = by_label.get(piece.saved.grade_id)
    by_id = {slot.id: slot for slot in _vacant(draft) if slot.id}
    # Ids can shift when the teacher rewrites the prose, so unchanged prose goes by its text.
    prose = {slot.given for slot in by_id.values() if slot.role == "plain"}
    for piece in draft.pieces:
        slot = by_id.get(piece.saved.id)
        if piece.slot or not slot:
            continue
        lines = lines_of(piece.text)
        if slot.role != "plain" or lines == slot.given or lines not in prose:
            piece.slot = slot
            draft.note("unlabelled", slot)


def _match_text(draft: Draft) -> None:
    by_text: dict[tuple[str, ...], list[Slot]] = {}
    for slot in _vacant(draft):
        for lines in {slot.given, lines_of(slot.text)} - {()}:
            by_text.setdefault(lines, []).append(slot)
    if not by_text:
        return
    last = -1
    for piece in draft.pieces:
        if not piece.slot and (slots := by_text.get(lines_of(piece.text))):
            # Blank answers all read the same, so only their place tells them apart.
            ahead = slots if len(slots) == 1 else [slot for slot in slots if slot.index > last]
            if ahead:
                piece.slot, piece.spare = ahead[0], False
                draft.note("unlabelled", piece.slot)
        if piece.slot:
            last = piece.slot.index


def _separate_merged(draft: Draft) -> None:
    for slot in _vacant(draft):
        if not slot.teachers:
            continue
        for position, piece in enumerate(draft.pieces):
            host = piece.slot
            sides = cut_around(piece.text, slot.given)
            if not sides or (host and cut_around("\n".join(host.given), slot.given)):
                continue
            before, after = (Piece.new(piece.saved.cell_type, side) for side in sides)
            before.spare = after.spare = piece.spare
            if host:
                (before if host.index < slot.index else after).slot = host
            parts = [before, Piece.new(slot.cell_type, slot.text, slot), after]
            draft.pieces[position : position + 1] = [p for p in parts if p.slot or p.text.strip()]
            draft.note("merged", slot)
            break


def _match_alike(draft: Draft) -> None:
    """Find edited tests and prose, so that they are not mistaken for an answer."""
    run = draft.in_order()
    answers = frozenset().union(*(s.names for s in draft.template.slots if s.role == "answer"))
    for slot in _vacant(draft):
        if slot.role == "answer":
            continue
        start, stop = draft.gap(slot, run)
        wanted = words_in("\n".join(slot.given))
        scores = {
            piece: likeness(piece.words, wanted)
            for piece in draft.pieces[start:stop]
            if not piece.slot
            and piece.saved.cell_type == slot.cell_type
            and not (slot.cell_type == "code" and piece.names & (answers - slot.names))
        }
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= ALIKE:
            best.slot = slot
            draft.note("unlabelled", slot)


def _join_split(draft: Draft) -> None:
    """Join a function that was split in the middle of its body."""
    joined: list[Piece] = []
    for piece in draft.pieces:
        if joined and _continues(joined[-1], piece):
            joined[-1].text += "\n" + piece.text
            if slot := joined[-1].slot or piece.slot:
                joined[-1].slot = slot
                draft.note("split", slot)
        else:
            joined.append(piece)
    draft.pieces = joined


def _continues(first: Piece, second: Piece) -> bool:
    slots = {slot.index: slot for slot in (first.slot, second.slot) if slot}
    if (
        not second.text.lstrip("\n").startswith((" ", "\t"))
        or (first.saved.cell_type, second.saved.cell_type) != ("code", "code")
        or len(slots) > 1
        or len(first.text) > LONGEST_JOINED
        or any(slot.role != "answer" for slot in slots.values())
    ):
        return False
    last_line = first.text.rstrip().rpartition("\n")[2]
    open_ended = last_line.startswith((" ", "\t")) or last_line.endswith((":", "(", ","))
    return open_ended and bool((first.slot and second.slot) or _RETURN.search(second.text))


def _choose_copies(draft: Draft) -> None:
    copies: dict[int, list[Piece]] = {}
    for piece in draft.pieces:
        if piece.slot:
            copies.setdefault(piece.slot.index, []).append(piece)
    groups = [(draft.template.slots[i], group) for i, group in copies.items() if len(group) > 1]
    for slot, group in groups:
        draft.note("duplicated", slot)
        if slot.teachers and any(lines_of(piece.text) == slot.given for piece in group):
            # A copy that was typed over is the student's own cell.
            for piece in group:
                piece.slot = slot if lines_of(piece.text) == slot.given else None
    run = set(draft.in_order()) if groups else set()
    dropped = set()
    for slot, group in groups:
        group = [piece for piece in group if piece.slot]
        chosen = next((piece for piece in group if piece in run), group[-1])
        written = slot.role == "answer" and slot.cell_type != "code"
        if written:
            texts = dict.fromkeys(piece.text for piece in group if not slot.is_blank(piece.text))
            chosen.text = "\n\n".join(texts) or chosen.text
        for piece in group:
            if piece is not chosen:
                piece.slot, piece.copy_of = None, slot
                if written or slot.teachers:
                    dropped.add(piece)
                    chosen.saved.pictures.update(piece.saved.pictures)
    draft.pieces = [piece for piece in draft.pieces if piece not in dropped]


def _undo_edits(draft: Draft) -> None:
    """Put the teacher's text back, and set aside what the student had typed there."""
    pieces = []
    for piece in draft.pieces:
        slot = piece.slot
        if not slot or not slot.teachers:
            pieces.append(piece)
            continue
        before: list[Piece] = []
        after: list[Piece] = []
        if _was_edited(piece, slot):
            draft.note("edited", slot)
            sides = cut_around(piece.text, slot.given) or (piece.text, "")
            before, after = (_set_aside(draft, slot, side) for side in sides)
        piece.text = slot.text
        pieces += [*before, piece, *after]
    draft.pieces = pieces


def _was_edited(piece: Piece, slot: Slot) -> bool:
    if piece.text == slot.text or lines_of(piece.text) in (slot.given, lines_of(slot.text)):
        return False
    # Text that still fits its checksum is an earlier release, which the teacher has fixed since.
    return piece.saved.checksum != checksum(slot.metadata["nbgrader"], slot.cell_type, piece.text)


def _set_aside(draft: Draft, host: Slot, text: str) -> list[Piece]:
    if not text.strip():
        return []
    piece = Piece.new(host.cell_type, text)
    piece.slot = next(
        (s for s in _vacant(draft) if s.role == "plain" and cut_around(text, s.given)), None
    )
    piece.spare = piece.slot is None
    # Students add their imports to the teacher's, and their answers need them.
    imports = [found.rstrip() for found in _IMPORT.findall(text)]
    imports = [line for line in imports if line not in host.given][:MOST_IMPORTS]
    if piece.spare and imports and (host.role, host.cell_type) == ("locked", "code"):
        # A cell each, since one that only Colab has must not stop the rest.
        return [*(Piece.new("code", line) for line in imports), piece]
    return [piece]
