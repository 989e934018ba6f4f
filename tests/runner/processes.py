"""Watch a submission's processes from outside, by a mark in their command line."""

import time
from contextlib import suppress

import psutil


def waiting_cell(mark):
    """Source that waits until the test kills the process that `marked` finds."""
    sleeper = f"[sys.executable, '-S', '-c', 'import time; time.sleep(600)', {mark!r}]"
    return f"import subprocess, sys\nsubprocess.run({sleeper})\n"


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def marked(mark):
    return alive(p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or []))


def eventually(condition):
    deadline = time.monotonic() + 180
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return answer
