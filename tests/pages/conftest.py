import pytest

from tests.conftest import required
from tests.support import resources


@pytest.fixture(scope="package")
def playwright():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        required(None, "playwright")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def browser(playwright):
    with playwright.chromium.launch(executable_path=required(resources.find_program("chromium"), "chromium")) as opened:
        yield opened


@pytest.fixture
def player(browser):
    """No test may meet an error in the script, or a request that leaves the machine."""
    from tests.support.pages import Player

    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: sent.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(sent.url))
    yield Player(page)
    page.close()
    assert not faults
