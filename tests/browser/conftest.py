import pytest

from benchmarks import harness


@pytest.fixture(scope="session")
def server():
    with harness.serving() as running:
        yield running
        assert "Traceback" not in running.log(), running.log()


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Makes visitors. None of them may meet a traceback, a console error, or a request to another host."""
    pages, faults = [], []

    def make(**options):
        page = browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, "locale": "en-US"} | options
        ).new_page()
        page.set_default_timeout(harness.PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        # On a deep link, Streamlit first looks for its endpoints under the page's own path.
        page.on(
            "console",
            lambda line: (
                line.type == "error" and "_stcore" not in line.location["url"] and faults.append(line.text)
            ),
        )
        page.on(
            "request",
            lambda request: (
                request.url.startswith(
                    ("http://127.0.0.", f"http://{harness.CLASSROOM_HOST}:", "data:", "blob:", "file:")
                )
                or faults.append(request.url)
            ),
        )
        pages.append(page)
        return page

    make.faults = faults
    yield make
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
