"""Real Chromium for tests. Import `browser`, and `page` or `new_page`, into a conftest.py."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.web.serving import COOKIE

NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 100_000  # only a failing test waits this long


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


@contextmanager
def _pages(browser):
    contexts, errors = [], []

    def make(**options):
        contexts.append(context := browser.new_context(**options))
        context.add_cookies([COOKIE])
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(error.error))
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert not errors, errors


@pytest.fixture
def page(browser):
    """A blank page with storage of its own. An uncaught script error fails the test."""
    with _pages(browser) as make:
        yield make()


@pytest.fixture
def new_page(browser):
    """Makes such pages, given the options of a browser context."""
    with _pages(browser) as make:
        yield make
