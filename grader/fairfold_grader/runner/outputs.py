"""Collect a cell's outputs as nbformat has them, keeping no more than the limit."""

import base64
import io
import json
import os
from pathlib import Path
from typing import Any

from fairfold_grader.runner.stops import FLOOD_FACTOR

# A notebook keeps this many cells' worth of output in all.
CELLS_WORTH = 16
# Kept of an error or a value even past the limit, because nbgrader scores by them.
ESSENTIAL = 1000
# A write counts as at least this towards a flood: tiny writes are slow ones.
SMALLEST_WRITE = 16
STREAMS = {"stdout": 1, "stderr": 2}


class Flood(BaseException):
    """Ends a cell that writes far too much. `except Exception` does not catch it."""


class Outputs:
    """The outputs of the cell that is running."""

    def __init__(self) -> None:
        self._limit = self._notebook_room = 2**40
        self._spools: dict[str, io.FileIO] = {}
        self.pid = os.getpid()
        # The Output widgets that are capturing: what they take is not the cell's.
        self.captors: set[str] = set()
        self.begin_cell()

    def begin_notebook(self, limit: int, folder: Path) -> None:
        """Set the limit, and catch what C code and other programs write."""
        self._limit, self._notebook_room, self.pid = limit, CELLS_WORTH * limit, os.getpid()
        for name, number in STREAMS.items():
            self._spools[name] = spool = io.FileIO(folder / f".{name}", "a+")
            os.dup2(spool.fileno(), number)

    def begin_cell(self) -> None:
        self._items: list[dict[str, Any]] = []
        self._displays: dict[str, list[dict[str, Any]]] = {}
        self._room = min(self._limit, self._notebook_room)
        self._produced = 0
        self._clear_next = False
        self._excused: set[str] = set()
        self.truncated = self.flooded = False

    def end_cell(self) -> list[dict[str, Any]]:
        for name, spool in self._spools.items():
            if size := spool.seek(0, os.SEEK_END):
                spool.seek(0)
                text = spool.read(self._limit + 1).decode("utf-8", "replace")
                spool.truncate(0)
                self._produced += size
                self._keep_text(name, text)
        self.flooded |= self._produced > FLOOD_FACTOR * self._limit
        self._notebook_room -= min(self._limit, self._notebook_room) - self._room
        notice = {"output_type": "stream", "name": "stdout", "text": ["\n[Output truncated]\n"]}
        return [
            {**item, "text": "".join(item["text"])} if "text" in item else item
            for item in self._items + [notice] * self.truncated
        ]

    def write(self, name: str, text: str) -> None:
        if text and not self.captors:
            self._keep_text(name, text)
        self._count(len(text))

    def error(self, name: str, value: str, traceback: list[str]) -> None:
        value = value[:ESSENTIAL]
        item = {"output_type": "error", "ename": name, "evalue": value, "traceback": traceback}
        self._add(item, {**item, "traceback": [f"{name}: {value}"]})

    def display(self, data: Any, metadata: Any, display_id: str | None, update: bool) -> None:
        item = {"output_type": "display_data", "data": _plain(data), "metadata": _plain(metadata)}
        if not update:
            self._count(self._add(item, None))
            if display_id and not self.truncated:
                self._displays.setdefault(display_id, []).append(item)
        elif len(json.dumps(item)) <= self._room:
            for shown in self._displays.get(display_id or "", [])[:1]:
                self._room -= max(0, len(json.dumps(item)) - len(json.dumps(shown)))
                shown.update(item)

    def result(self, data: Any, metadata: Any, count: int) -> None:
        item = {"output_type": "execute_result", "execution_count": count, "metadata": {}}
        brief = {"text/plain": str(data.get("text/plain", ""))[:ESSENTIAL]}
        self._add(
            {**item, "data": _plain(data), "metadata": _plain(metadata)}, {**item, "data": brief}
        )

    def clear(self, wait: bool) -> None:
        if self.captors:
            return
        self._clear_next = wait
        if not wait:
            produced = self._produced
            self.begin_cell()
            # An animation replaces its frames, but a flood that clears itself is still a flood.
            self._produced = produced if produced > FLOOD_FACTOR * self._limit else 0

    def _keep_text(self, name: str, text: str) -> None:
        if self._clear_next:
            self.clear(wait=False)
        continues = bool(self._items) and self._items[-1].get("name") == name
        overhead = 0 if continues else 64
        if len(text) + overhead > self._room:
            self.truncated = True
            text = text[: max(self._room, ESSENTIAL if self._excuse(name) else 0)]
            if not text:
                return
        self._room = max(0, self._room - len(text) - overhead)
        if continues:
            self._items[-1]["text"].append(text)
        else:
            self._items.append({"output_type": "stream", "name": name, "text": [text]})

    def _add(self, item: dict[str, Any], brief: dict[str, Any] | None) -> int:
        size = len(json.dumps(item))
        if self.captors:
            return size
        if self._clear_next:
            self.clear(wait=False)
        if size <= self._room:
            self._room -= size
            self._items.append(item)
        else:
            self.truncated = True
            if brief and self._excuse(item["output_type"]):
                self._items.append(brief)
        return size

    def _excuse(self, kind: str) -> bool:
        """Let the first output of each kind past the limit."""
        first = kind not in self._excused
        self._excused.add(kind)
        return first

    def _count(self, size: int) -> None:
        self._produced += max(size, SMALLEST_WRITE)
        if self._produced > FLOOD_FACTOR * self._limit:
            self.flooded = True
            raise Flood


def _plain(bundle: Any) -> dict[str, Any]:
    def encode(value: Any) -> str:
        return base64.b64encode(value).decode("ascii") if isinstance(value, bytes) else str(value)

    return json.loads(json.dumps(bundle or {}, default=encode, skipkeys=True))


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`."""

    encoding = "UTF-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name = name
        self._outputs = outputs

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if os.getpid() == self._outputs.pid:
            self._outputs.write(self.name, text)
        else:  # A fork, such as a multiprocessing worker.
            os.write(self.fileno(), text.encode("utf-8", "replace"))
        return len(text)

    def fileno(self) -> int:
        return STREAMS[self.name]

    def close(self) -> None:
        """Stay open: the cells that follow need it."""

    def writable(self) -> bool:
        return True
