"""A progress bar for a notebook cell, which leaves nothing behind."""

import html
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from IPython import get_ipython
from IPython.display import display

Item = TypeVar("Item")

SECONDS_BETWEEN_UPDATES = 0.1
# The bar starts and ends as this, so a stored notebook equals what nbval sees.
NOTHING = {"text/html": "", "text/plain": ""}


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the steps done and the steps in all."""
    if get_ipython() is None or os.environ.get("NBGRADER_EXECUTION"):
        yield lambda done, total: None
        return
    handle = display(NOTHING, raw=True, display_id=True)
    shown_at = 0.0

    def report(done: int, total: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > SECONDS_BETWEEN_UPDATES:
            shown_at = time.monotonic()
            bar = f'<progress value="{done:d}" max="{total:d}"></progress> {html.escape(label)}'
            handle.update({"text/html": bar, "text/plain": f"{label}: {done}/{total}"}, raw=True)

    try:
        yield report
    finally:
        handle.update(NOTHING, raw=True)


def progress(items: Collection[Item], label: str) -> Iterator[Item]:
    """Go through `items` with a progress bar."""
    with progress_bar(label) as report:
        for done, item in enumerate(items):
            report(done, len(items))
            yield item
