"""A table's times, in whatever unit, are read right or refused."""

import random

import pytest

from gaoneng.comments import Reading
from gaoneng.comments.read import read_file
from gaoneng.errors import GaonengError
from tests.comments.crowd import clock, crowd, ms, table

SPELLINGS = {
    "s": lambda t: t,
    "whole s": int,
    "s by frames": lambda t: round(t * 30) / 30,
    "grouped s": lambda t: f"{int(t):,}".replace(",", ".") if t >= 1000 else int(t),
    "ms": ms,
    "ms as floats": lambda t: float(ms(t)),
    "us": lambda t: ms(t) * 1000,
    "hundredths": lambda t: int(t * 100),
    "tenths": lambda t: int(t * 10),
    "min": lambda t: round(t / 60, 3),
    "day": lambda t: f"{t / 86400:.9f}",
    "clock": clock,
    "mm:ss": lambda t: f"{int(t // 60)}:{int(t % 60):02}:00",
    "mm:ss from 24:00": lambda t: f"{int(t // 60)}:{int(t % 60):02}{':00' * (t >= 1440)}",
}


@pytest.fixture(scope="module")
def times_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("units") / "chat.csv"

    def times_of(rows, spell, heading="time", length=None, **options):
        path.write_text(table([heading, "text"], [(spell(t), x) for t, x, _ in rows]), "utf-8")
        return read_file(path, Reading(**options), length).comments.times.tolist()

    return times_of


def true_times(rows):
    return pytest.approx([row[0] for row in rows], abs=1)


@pytest.mark.parametrize(
    ("heading", "spelling", "length"),
    [
        ("time", "ms", 80),
        ("time", "ms", 600),
        ("time", "day", 600),
        ("time", "mm:ss", 1200),
        ("time", "mm:ss from 24:00", 3000),
        ("progress", "ms as floats", 80),
        ("progress", "s", 600),
        ("time (min)", "min", 600),
        ("时间（毫秒）", "ms", 20),
        ("offsetMs", "ms", 20),
        ("time (1/10 s)", "tenths", 600),
        ("vpos", "hundredths", 600),
        ("time", "grouped s", 5000),
    ],
)
def test_by_the_heading_or_plausibility(times_of, heading, spelling, length):
    rows = crowd(length)
    assert times_of(rows, SPELLINGS[spelling], heading) == true_times(rows)


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("seed", range(8))
def test_any_unit_is_read_right_or_refused(times_of, spelling, seed):
    chosen = random.Random(seed)
    length = 90 * 200 ** chosen.random()
    rows = crowd(length, chosen.randrange(300, 900), seed)
    assert times_of(rows, SPELLINGS[spelling], length=length) == true_times(rows)
    try:
        without_the_video = times_of(rows, SPELLINGS[spelling])
    except GaonengError as error:
        assert "--time-unit" in str(error)
        assert spelling not in ("s", "whole s", "s by frames", "ms", "clock")
    else:
        assert without_the_video == true_times(rows)


@pytest.mark.parametrize("unit", ["tenths", "hundredths", "min", "day", "mm:ss", "us"])
def test_a_given_unit_is_believed(times_of, unit):
    rows = crowd(60, 10)
    assert times_of(rows, SPELLINGS[unit], time_unit=unit) == true_times(rows)


def test_frames_need_their_length(times_of):
    rows = crowd()
    with pytest.raises(GaonengError, match="--time-unit 1/30"):
        times_of(rows, lambda t: int(t * 25), "frame")
    assert times_of(rows, lambda t: int(t * 25), "frame", time_unit="1/25") == true_times(rows)
    with pytest.raises(GaonengError, match="not a unit"):
        Reading(time_unit="fortnights")


def test_the_video_outweighs_a_platforms_usual_unit(times_of):
    rows = crowd(20_000)
    assert times_of(rows, int, "progress", 20_000) == true_times(rows)


@pytest.mark.parametrize("start", [20 * 3600, 23.9 * 3600])
def test_times_of_day_run_on_past_midnight(times_of, start):
    rows = crowd()
    assert times_of(rows, lambda t: clock((start + t) % 86400)) == true_times(rows)
