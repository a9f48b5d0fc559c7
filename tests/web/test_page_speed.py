"""The review page of a long, busy stream."""

import pytest
from playwright.sync_api import expect

from tests.shared import DATA, needs_shared
from tests.web.audiences import long_stream
from tests.web.pages import frame_gaps, open_at_best_clip, press

TRIES = 5  # the best counts, since other tests may be taking the processor


@pytest.mark.parametrize(
    "real", [False, pytest.param(True, marks=needs_shared)], ids=["made", "real"]
)
def test_70000_comments_open_within_a_second_and_play_smoothly(page, server, real):
    file = next((DATA / "sets/stream/data").iterdir()) if real else long_stream("long")
    video = server.add(file)
    assert video["comments"] >= 70_000

    assert any(open_at_best_clip(page, server, video) < 1 for _ in range(TRIES))

    # Processor time, unlike the rate of frames, does not depend on what else is running.
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    clock = page.locator(".clock .now")
    before, at = busy_seconds(), clock.text_content()
    press(page, "Space")
    frame_gaps(page, 120)
    assert (busy_seconds() - before) / 120 < 0.008  # half of a frame at 60 a second
    expect(clock).not_to_contain_text(at.split(".")[0])
