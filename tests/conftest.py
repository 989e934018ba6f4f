import os
import shutil

import pytest

# Tests run side by side, and threads in each would only fight over the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="module")
def chromium():
    """A Playwright browser. Without Chromium the test is skipped, except in CI, where it fails."""
    from tests.browser import NAMES, launch_chromium

    if not any(map(shutil.which, NAMES)):
        message = "Browser tests need Chromium or Chrome on PATH, and there is none."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with launch_chromium() as browser:
        yield browser
