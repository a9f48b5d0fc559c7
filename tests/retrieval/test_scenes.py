"""Searches as people type them, on both engines."""

from datetime import timedelta

import pysubs2

from gaoneng import api
from gaoneng.api.searching import Omissions, hits
from tests.nights.recorder import EVENING, write_part
from tests.sample import Heard, chatter, write_json
from tests.shared import DATA, needs_shared

SCENES = {
    "唐伯虎點秋香": {
        10: ["唐伯虎点秋香", "最爱唐伯虎点秋香", "唐伯虎点秋香！"] * 3,
        200: ["9527", "编号9527"],
        400: ["23333333", "2333", "哈哈哈哈"] * 3,
        600: ["666666", "这招666"],
        800: ["这个背影是谁啊", "我是来看的", "是谁", "我是路过的", "他是谁"] * 2,
        1000: ["猜猜我是谁"],
    },
    "喜剧之王": {
        100: ["我養你啊", "我养你啊！"],
        300: ["窝养你", "我样你", "卧羊你"] * 3,
        500: ["加菲猫", "是加菲猫", "加菲猫！", "哇加菲猫"] * 2,
        700: ["猫"],
        900: ["9527也来了", "9527", "又是9527", "这段音乐好听", "lollipop", "？？？"],
        1100: ["周星驰", "LOL", "who am I"],
    },
}


def write_films(folder):
    for seed, (name, scenes) in enumerate(SCENES.items()):
        rows = [(at + n / 2, text) for at, texts in scenes.items() for n, text in enumerate(texts)]
        write_json(folder / f"{name}.json", sorted([*rows, *chatter(1200, 0.1, seed)]))
    return folder


def write_subtitles(path, lines):
    subtitles = pysubs2.SSAFile()
    subtitles += [pysubs2.SSAEvent(1000 * at, 1000 * at + 2000, text) for at, text in lines]
    subtitles.save(str(path))
    return path


def places(text, **options):
    """Each hit as the hundred seconds that it lies in, and how it matches."""
    return [(int(scene.at // 100 * 100), scene.match) for scene in api.search(text, **options)]


def test_what_people_half_remember(engine_url, tmp_path):
    api.index(write_films(tmp_path / "films"))
    everything = {
        "666": [(600, "whole")],
        "66666666": [(600, "whole")],
        "2333": [(400, "whole")],
        "我养你": [(100, "whole"), (300, "sound")],
        "猫": [(500, "whole"), (700, "whole")],
        "lol": [(1100, "whole")],
        "???": [(900, "whole")],
        "周星池": [(1100, "sound")],
        "周大驰": [(1100, "part")],
        "yin yue": [(900, "sound")],
        "唐伯虎点秋香 9527": [(200, "whole")],
        "9527 唐伯虎點秋香": [(200, "whole")],
        "唐伯虎9527": [(200, "whole")],
        "喜剧之王加菲猫": [(500, "whole")],
        "唐伯虎点秋香": [(0, "whole")],
        "恐龙": [],
    }
    assert {text: places(text) for text in everything} == everything
    assert places("我是谁")[:2] == [(1000, "whole"), (800, "part")]
    assert places("wo shi shei")[0] == (1000, "sound")
    assert places("Who am I?") == [(1100, "whole")]
    for pinyin in ("wo yang ni", "woyangni", "Wǒ yǎng nǐ", "wo3 yang3 ni3", "我yang你"):
        assert sorted(places(pinyin)) == [(100, "sound"), (300, "sound")], pinyin


def test_a_line_that_nobody_said_is_called_a_partial_match(engine_url, command, tmp_path):
    api.index(write_films(tmp_path / "films"))
    shown = command("search", "加菲猫今天不想上班")
    assert "match only in part" in shown.err
    assert "in part  commented" in shown.out
    assert "only in part" not in command("search", "加菲猫").err


def test_a_streamer_or_a_day_narrows_a_search(engine_url, tmp_path):
    for days, at in enumerate((100, 200)):
        write_part(tmp_path / "rec", EVENING + timedelta(days), [(at, "大鹅来了", "a")])
    write_json(tmp_path / "rec" / "other.json", [(300, "大鹅来了"), (301, "小夜")])
    api.index(tmp_path / "rec")
    assert len(places("大鹅")) == 3
    assert sorted(places("小夜 大鹅", progress=(heard := Heard()))) == [
        (100, "whole"),
        (200, "whole"),
    ]
    assert "only the videos of 小夜" in heard
    for day in ("2024-03-02", "20240302", "2024/3/2", "3月2日", "小夜 3月2号"):
        assert places(f"{day} 大鹅") == [(200, "whole")], day


def test_a_hit_says_whether_it_was_said_or_commented(engine_url, command, tmp_path):
    write_json(tmp_path / "v" / "film.json", [(100, "企鹅好可爱"), (305, "企鹅！")])
    said = [(300, "那只企鹅"), (302, "不会飞"), (900, "散会")]
    write_subtitles(tmp_path / "v" / "film.srt", said)
    write_subtitles(tmp_path / "v" / "lecture.srt", [(50, "今天讲北极熊")])
    api.index(tmp_path / "v")
    both, commented = command("search", "企鹅", "--json").rows
    assert (both["start"], sorted(both["sources"])) == (285, ["commented", "said"])
    assert (commented["source"], commented["at"]) == ("commented", 100)
    across_cues = api.search("企鹅不会飞")[0]
    assert (across_cues.match, across_cues.source) == ("whole", "said")
    assert places("散会") == [(900, "whole")]
    (hit,) = hits("beijixiong", 5, None, Omissions())
    assert (hit.name, hit.source) == ("lecture", "said")
    assert [words.text for words in hit.quotes[0] if words.matches] == ["北极熊"]


def test_no_hit_lies_past_the_end_of_the_video(engine_url, tmp_path):
    rows = [(at, "完结撒花", str(at)) for at in (295, 304, 600)]
    write_part(tmp_path / "rec", EVENING, rows, seconds=300)
    api.index(tmp_path / "rec")
    assert [(scene.start, scene.end, scene.at) for scene in api.search("完结")] == [(270, 300, 295)]


@needs_shared
def test_a_film_fans_searches_of_real_films(engine_url):
    films = DATA / "sets/chow/data"
    api.index(
        [films / f"{name}.json" for name in ("唐伯虎點秋香", "喜劇之王", "整人專家", "破壞之王")]
    )
    for text, video, second in [
        ("wo yang ni", "喜劇之王", 3360),
        ("唐伯虎点秋香 9527", "唐伯虎點秋香", 2050),
        ("我是谁", "整人專家", 2990),
        ("猫", "破壞之王", 2600),
    ]:
        best = api.search(text)[0]
        assert (best.video, best.start <= second < best.end) == (video, True), text
    assert all("66" in quote for scene in api.search("666") for quote in scene.quotes)


@needs_shared
def test_fans_captions_find_their_moments():
    from benchmarks.captions import CAPTIONS, answers, shares

    timelines = sorted((CAPTIONS / "timelines").glob("*.tsv"))[:3]
    api.index([CAPTIONS / "transcripts" / f"{path.stem}.srt" for path in timelines])
    first, in_five = shares(list(answers(timelines)))
    assert first >= 0.45
    assert in_five >= 0.65
