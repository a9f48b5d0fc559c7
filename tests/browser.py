"""Real Chromium for tests. Import both fixtures, `browser` and `page`, into a conftest.py."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    names = [setting] if (setting := os.environ.get("GAONENG_CHROMIUM")) else NAMES
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail(f"{names[0]} was not found; install Chromium, or set GAONENG_CHROMIUM")
    with sync_playwright() as playwright:
        options = ["--autoplay-policy=no-user-gesture-required", "--disable-quic"]
        chromium = playwright.chromium.launch(executable_path=path, args=options)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A blank page with storage of its own. An uncaught script error fails the test."""
    context = browser.new_context()
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors
