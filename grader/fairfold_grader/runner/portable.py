"""The keeper for Windows and macOS: it starts a fresh Python for the student, and isolates nothing.

Run as `python -m fairfold_grader.runner.portable TEMPORARY_FOLDER`, with orders on standard input.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil

from fairfold_grader.runner import wire
from fairfold_grader.runner.keeper import GRACE_SECONDS, Ward, keep, kill_all, temporary_scratch

MARK = "FAIRFOLD_SCRATCH"


def track(
    first: psutil.Process, mark: str, before: list[int]
) -> Callable[[], list[psutil.Process]]:
    """Return a function that lists the living descendants, those that lost their parent too."""
    family = {first}
    strangers = set(before)

    def living() -> list[psutil.Process]:
        nonlocal strangers
        pids = set(psutil.pids())
        strangers &= pids
        for pid in sorted(pids - strangers - {process.pid for process in family}):
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                with suppress(psutil.AccessDenied):
                    parents = process.parents()
                    if family.intersection(parents) or process.environ().get(MARK) == mark:
                        family.add(process)
                        continue
                strangers.add(pid)
        family.difference_update([process for process in family if not _alive(process)])
        return list(family)

    return living


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main(temporary_folder: str) -> None:
    orders = os.fdopen(0, "rb", buffering=0)
    header = wire.read_frame(orders)
    with temporary_scratch(temporary_folder) as scratch:
        before = psutil.pids()
        student = subprocess.Popen(
            [sys.executable, "-P", "-m", "fairfold_grader.runner.student", str(scratch.root)],
            stdin=orders,
            stdout=subprocess.PIPE,
            env={**os.environ, MARK: str(scratch.root)},
            start_new_session=True,
        )
        assert student.stdout
        family = track(psutil.Process(student.pid), str(scratch.root), before)
        try:
            keep(
                Ward(student.stdout, student.poll, family),
                header,
                scratch,
                orders,
                sys.stdout.buffer,
            )
        finally:
            kill_all(family)
            # Its threads may still be ending, with files open in the scratch folder.
            with suppress(subprocess.TimeoutExpired):
                student.wait(GRACE_SECONDS)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    finally:
        # A thread is still reading, and an orderly exit would wait for its lock.
        os._exit(0)
