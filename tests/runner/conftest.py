import pytest

from tests.runner.cells import runner_on


@pytest.fixture(scope="module")
def native():
    with runner_on("native", workers=2) as runner:
        yield runner


@pytest.fixture(scope="module")
def portable():
    with runner_on("portable", workers=2) as runner:
        yield runner
