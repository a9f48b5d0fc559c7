"""The review page of a long, busy stream does little work. benchmarks/web.py times it."""

import pytest
from playwright.sync_api import expect

from tests.shared import DATA, needs_shared
from tests.web.audiences import long_stream
from tests.web.pages import frame_gaps, open_at_best_clip, press

FRAMES = 120


@pytest.mark.parametrize(
    "real", [False, pytest.param(True, marks=needs_shared)], ids=["made", "real"]
)
def test_70000_comments_are_neither_fetched_whole_nor_drawn_each_frame(page, server, real):
    file = next((DATA / "sets/stream/data").iterdir()) if real else long_stream("long")
    video = server.add(file)
    assert video["comments"] >= 70_000

    open_at_best_clip(page, server, video)
    fetched = page.evaluate("""performance.getEntriesByType("resource")
        .filter(({ name }) => name.includes("/api/videos/"))
        .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)""")
    assert 0 < fetched < 500_000  # most of it the curve; the comments' file is ten times that

    clock = page.locator(".clock .now")
    at = clock.text_content()
    page.evaluate("""() => {
        window.added = 0;
        const count = (changes) => changes.forEach((c) => (window.added += c.addedNodes.length));
        new MutationObserver(count).observe(document.querySelector(".editing"), {
            childList: true, subtree: true,
        });
    }""")
    press(page, "Space")
    frame_gaps(page, FRAMES)
    expect(clock).not_to_contain_text(at.split(".")[0])
    assert page.evaluate("window.added") < FRAMES / 2
    assert page.locator("*").count() < 1500
