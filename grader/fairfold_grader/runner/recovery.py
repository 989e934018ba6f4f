"""Run one job to its end, however often its process dies.

A cell that costs the process is left out of the next attempt. That attempt runs the earlier cells
again, to rebuild their variables, but their first results stand. So each hang is waited for once.
"""

import json
import pickle
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, suppress
from pathlib import PurePosixPath, PureWindowsPath
from typing import IO

from fairfold_grader.runner import wire
from fairfold_grader.runner.jobs import CellResult, Job, Limits, Result
from fairfold_grader.runner.replies import Reply, parse_reply
from fairfold_grader.runner.stops import Stop, explain

# Starts a keeper, and gives the streams to it and from it.
Connect = Callable[[], AbstractContextManager[tuple[IO[bytes], IO[bytes]]]]

# What a keeper that was killed from outside leaves unsaid.
_KEEPER_LOST = wire.line({"stop": Stop.CRASH, "last": True})


class RunnerError(RuntimeError):
    """The machine could not run a submission at all. That is no student's fault, so no score."""


def run_job(job: Job, limits: Limits, connect: Connect) -> Result:
    """Return a result for every cell of the job."""
    for name in job.files:
        if PureWindowsPath(name).root or ".." in PurePosixPath(name).parts:
            raise ValueError(f"{name!r} is not a path inside the notebook's folder")
    cells = [cell if isinstance(cell, str) else pickle.dumps(cell) for cell in job.cells]
    results: list[CellResult] = []
    left_out: set[int] = set()
    seconds = limits.submission_seconds
    # Whatever a process claims, the results of one job cannot outgrow this.
    room = 4 * wire.max_line_bytes(limits)
    pardoned = False
    while len(results) < len(cells) and seconds > 0:
        chosen = [
            index
            for index, cell in enumerate(cells)
            if index >= len(results) or (index not in left_out and isinstance(cell, str))
        ]
        order = wire.Order(limits, [cells[index] for index in chosen], job.files)
        with closing(_attempt(order, seconds, connect)) as lines:
            next(lines)
            started = time.monotonic()
            for index, line in zip(chosen, lines, strict=False):
                if line is _KEEPER_LOST and not pardoned:
                    pardoned = True  # The cell is to blame only if it happens again.
                    break
                is_new = index == len(results)
                if is_new and len(line) > max(room, 4 * wire.KB):
                    reply = Reply(stop=Stop.OUTPUT, last=True)
                else:
                    reply = parse_reply(line)
                    room -= len(line) * is_new
                if is_new:
                    results.append(_result(reply, limits))
                if reply.last or reply.stop not in (None, Stop.INPUT, Stop.EXIT):
                    left_out.add(index)
                if reply.stop is Stop.TOTAL_TIME:
                    seconds = 0
                if reply.last:
                    break
        seconds -= time.monotonic() - started
    unreached = len(cells) - len(results)
    results += [_result(Reply(stop=Stop.TOTAL_TIME), limits) for _ in range(unreached)]
    return Result(job.key, tuple(results))


def _attempt(order: wire.Order, seconds: float, connect: Connect) -> Generator[bytes, None, None]:
    """Yield once when the student's process is ready, and then a line for each cell."""
    size = sum(map(len, order.files.values()))
    header = wire.Header(order.limits, len(order.cells), seconds, size, len(order.files))
    with connect() as (orders, replies):
        with suppress(OSError):  # A keeper that has given up says why below.
            wire.write_frame(orders, header)
            pickle.dump(order, orders)
            orders.flush()
        lines = _lines(replies, order.limits)
        if (first := next(lines)) != wire.READY:
            cause = json.loads(first).get("failure", "its process ended at once")
            raise RunnerError(f"A submission could not be started: {cause}")
        yield first
        yield from lines


def _lines(replies: IO[bytes], limits: Limits) -> Iterator[bytes]:
    with suppress(OSError):
        while (line := replies.readline(wire.max_line_bytes(limits))).endswith(b"\n"):
            yield line
    yield _KEEPER_LOST


def _result(reply: Reply, limits: Limits) -> CellResult:
    if reply.stop is None:
        return CellResult(reply.outputs, reply.observation, truncated=reply.truncated)
    sentence = explain(reply.stop, limits)
    error = {"ename": "CellStopped", "evalue": sentence, "traceback": [f"CellStopped: {sentence}"]}
    # nbgrader would give marks for a value that came before the error.
    kept = [output for output in reply.outputs if output["output_type"] != "execute_result"]
    return CellResult([*kept, {"output_type": "error", **error}], stopped=sentence)
