from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import gaoneng
from gaoneng import api
from gaoneng.comments import read_comments
from gaoneng.evaluate.metrics import precision_at_ten
from gaoneng.evaluate.protocols import Prediction, second_ap
from gaoneng.methods.base import Setup
from gaoneng.methods.models import Model
from gaoneng.methods.reaction.kind import kind_of
from gaoneng.methods.reaction.method import Reaction
from gaoneng.timeline.example import Example
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video
from tests import sample
from tests.sample import chatter, video_of
from tests.shared import DATA, needs_shared


def burst(lines, start, copies=60):
    times = start + np.random.default_rng(start).gamma(2, 3, copies)
    return [(t, lines[n % len(lines)], f"{start}-{n}") for n, t in enumerate(times.tolist())]


CHEER = ["哈哈哈哈", "卧槽", "太帅了", "666", "这段经典"]


@pytest.mark.parametrize("path", [p for p in sample.FILES if p != sample.NIGHT_MARKET], ids=str)
def test_the_shipped_model_finds_the_samples_scenes(path):
    clips = gaoneng.find(path, top=5).clips
    assert precision_at_ten([clip.span for clip in clips], sample.example_of(path).labels) == 1


def test_a_clip_starts_at_the_build_up_and_earlier_in_live_chat():
    video = video_of(chatter(1800) + burst(CHEER, 900))
    film, live = (gaoneng.find(video, kind=kind).clips[0] for kind in ("film", "live"))
    assert 860 < live.start < film.start < 897
    assert 905 < film.end < 940


def test_a_cheer_beats_a_busier_argument():
    quarrel = ["前面的别剧透", "其实原著根本不是这样", "因为你没看懂所以才这么说", "别吵了有点素质"]
    video = video_of(chatter(1800) + burst(CHEER, 500) + burst(quarrel, 1200, 80))
    assert gaoneng.find(video, method="count").clips[0].start > 1100
    assert gaoneng.find(video).clips[0].start < 500


def test_where_the_rate_is_capped_the_text_tells():
    rows = [
        (t, CHEER[n % 5] if 900 < t < 925 else text, who)
        for n, (t, text, who) in enumerate(chatter(1800, 5))
    ]
    best = gaoneng.find(video_of(rows)).clips[0]
    assert best.start < 905 < best.end


def test_a_real_climax_can_come_last_but_goodbyes_cannot():
    def last_start(lines):
        rows = chatter(3000) + burst(CHEER, 1000) + burst(lines, 2950, 160)
        return gaoneng.find(video_of(rows)).clips[0].start

    assert last_start(CHEER) > 2900
    assert last_start(["完结撒花", "晚安", "再见", "感谢up"]) < 1100


def test_the_kind_is_told_from_the_words():
    def kind(*lines):
        return kind_of(video_of(chatter(600) + burst(lines, 100)))

    assert kind("主播晚上好") == kind("this streamer LUL") == "live"
    assert kind("这部电影") == kind("前方高能") == "film"


def own_taste(seed):
    """Videos whose owner wants the quiet moments where viewers say 喵喵, and not the cheers."""
    starts = np.random.default_rng(seed).permutation(np.arange(200, 2800, 130)).tolist()
    rows = chatter(3000, 0.6, seed) + [(t, "小猫频道", "") for t in range(0, 3000, 9)]
    rows += [row for start in starts[:10] for row in burst(["喵喵", "喵喵来了"], start + 10, 12)]
    rows += [row for start in starts[10:] for row in burst(CHEER, start + 10, 20)]
    return Example(video_of(rows), [Span(start, start + 20) for start in starts[:10]])


def shipped():
    return Model.read(Reaction.shipped).restored(Reaction, Setup())


def ap(method, example):
    return second_ap(Prediction(example, method.curve(example.video)))


def test_adapting_learns_the_users_taste_and_leaves_other_audiences_alone(tmp_path):
    method, unseen = shipped(), own_taste(9)
    stranger = video_of(burst(["LUL", "what a play", "chat is this real"], 300, 200))
    before, strangers = ap(method, unseen), method.curve(stranger).scores
    method.fit([own_taste(seed) for seed in range(4)])
    Model("reaction", method.setup.windowing, method.weights()).write(tmp_path / "own.npz")
    restored = Model.read(tmp_path / "own.npz").restored(Reaction, Setup())
    assert ap(restored, unseen) == ap(method, unseen) > before + 0.3
    assert (restored.curve(stranger).scores == strangers).all()


def test_find_says_which_model_scored_each_video(tmp_path):
    method, path, heard = shipped(), tmp_path / "own.npz", sample.Heard()
    method.fit([own_taste(0)])
    Model("reaction", method.setup.windowing, method.weights()).write(path)

    def model(**options):
        found = gaoneng.find(own_taste(9).video, progress=heard, **options)
        return found.as_dict()["model"], "scored by the shipped model" in heard

    assert model() == ("shipped", False)
    assert model(model=path) == ("trained", False)
    assert model(model=path, kind="live") == ("shipped", True)


def test_unreviewed_time_teaches_nothing():
    example = own_taste(0)
    partly = replace(example, labels=example.labels[:2], rejected=[])
    method = shipped()
    before = method.curve(example.video).scores
    method.fit([partly])
    assert (method.curve(example.video).scores == before).all()


@needs_shared
def test_the_kind_of_every_real_video():
    kinds = {"chow": "film", "films": "film", "lol": "live", "dota2": "live", "stream": "live"}
    paths = sorted(DATA.glob("sets/*/data/*.json"))
    wrong = [p for p in paths if kind_of(Video("", read_comments(p))) != kinds[p.parts[-3]]]
    assert (len(paths), wrong) == (80, [])


@needs_shared
def test_the_shipped_model_is_what_this_code_trains():
    from benchmarks.sets import labelled_examples

    fresh = Reaction(Setup())
    fresh.fit(labelled_examples(DATA / "sets"))
    for path in (sample.NOODLES, DATA / "sets/lol/data/nalcs_w2d2_P1_NV_g1.json"):
        video = Video("", read_comments(path))
        assert shipped().curve(video).scores == pytest.approx(fresh.curve(video).scores, abs=2e-3)


@needs_shared
@pytest.mark.parametrize(
    ("method", "name", "least_p_at_10", "least_ap"),
    [
        ("reaction", "chow", 0.48, 0.41),
        ("reaction", "films", 0.38, 0.23),
        ("reaction", "lol", 0.77, 0.60),
        ("reaction", "dota2", 0.68, 0.43),
        ("reaction", "stream", 0.50, 0.28),
        ("tfidf", "chow", 0.36, 0.345),
        ("tfidf", "films", 0.33, 0.19),
    ],
)
def test_accuracy_on_videos_left_out(method, name, least_p_at_10, least_ap):
    folder = DATA / "sets" / name
    (result,) = api.compare([method], data=folder / "data", labels=folder / "label")
    figures = result.figures()
    assert figures.p_at_10 >= least_p_at_10
    assert figures.ap >= least_ap


def test_no_keyword_of_a_clip_repeats_another():
    clips = [clip for file in sample.FILES for clip in gaoneng.find(file).clips]
    pairs = [pair for clip in clips for pair in permutations(clip.keywords, 2)]
    assert len(pairs) > 100
    assert [(a, b) for a, b in pairs if a in b and not a.isascii()] == []
