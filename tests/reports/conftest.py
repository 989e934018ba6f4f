import pytest

from fairfold_grader.course.folder import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "course")


@pytest.fixture
def visit(chromium):
    """Open a page with no network. It must ask for no other file, and cause no error."""
    context = chromium.new_context(offline=True)
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request))
    context.on("console", lambda message: errors.append(message.text))
    context.on("weberror", lambda error: errors.append(error.error.message))

    def open_page(path, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_page
    fetched = [r.url for r in requests if not (r.is_navigation_request() and r.url[:5] == "file:")]
    context.close()
    assert (fetched, errors) == ([], [])
