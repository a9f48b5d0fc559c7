"""What every engine must do, against the embedded one and a real Solr alike."""

import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gaoneng.engine import embedded
from gaoneng.engine.embedded import EmbeddedEngine
from gaoneng.engine.interface import Documents
from gaoneng.engine.solr import SolrEngine

CATS = Documents(
    "a!1", ["猫 猫 狗", "猫", "", "鱼 狗 鸟 鸟"], ["小猫", "", "", "金鱼 金鱼"], [""] * 4
)
DOGS = Documents("b!1", ["狗 狗 狗 狗", "猫"], ["", "小猫"], ["金鱼", ""])


@pytest.fixture
def engine(engine_url, tmp_path):
    engine = (
        SolrEngine(engine_url, "contract") if engine_url else EmbeddedEngine(tmp_path / "index")
    )
    engine.add([DOGS, CATS])
    yield engine
    engine.clear()


def ranked(engine, words, **options):
    (hits,) = engine.rank([{"text": words}], options.pop("top", 10), **options)
    return [(hit.key, hit.window) for hit in hits]


def test_scores_are_classic_tfidf_without_a_length_norm(engine):
    (hits,) = engine.rank([{"text": {"猫": 2.0, "鸟": 0.5}}], 10)
    cat, bird = 1 + math.log(6 / 4), 1 + math.log(6 / 2)
    assert {(hit.key, hit.window): hit.score for hit in hits} == pytest.approx(
        {
            ("a!1", 0): 2 * 2**0.5 * cat,
            ("a!1", 1): 2 * cat,
            ("b!1", 1): 2 * cat,
            ("a!1", 3): 0.5 * 2**0.5 * bird,
        }
    )


def test_comments_and_speech_are_ranked_by_bm25_each_with_its_own_rarity(engine):
    (hits,) = engine.rank([{"comments": {"金鱼": 2.0, "小猫": 1.0}, "speech": {"金鱼": 1.0}}], 10)

    def bm25(copies, having, windows):
        return math.log(1 + (windows - having + 0.5) / (having + 0.5)) * copies / (copies + 1.2)

    assert {(hit.key, hit.window): hit.score for hit in hits} == pytest.approx(
        {
            ("a!1", 3): 2 * bm25(2, 1, 3),
            ("a!1", 0): bm25(1, 2, 3),
            ("b!1", 1): bm25(1, 2, 3),
            ("b!1", 0): bm25(1, 1, 1),
        }
    )


def test_a_video_with_more_windows_than_two_bytes_can_number(tmp_path):
    engine, lines = EmbeddedEngine(tmp_path), ["", "猫", *[""] * 69_997, "猫 猫"]
    engine.add([DOGS, Documents("long!1", lines, lines, lines), CATS])
    assert ranked(engine, {"猫": 1}, scope={"long!1": None}) == [("long!1", 69_999), ("long!1", 1)]


def test_ties_go_by_key_and_window(engine):
    assert ranked(engine, {"猫": 1}) == [("a!1", 0), ("a!1", 1), ("b!1", 1)]
    assert ranked(engine, {"猫": 1}, top=2) == [("a!1", 0), ("a!1", 1)]


def test_a_length_norm_favours_short_windows(engine):
    assert ranked(engine, {"猫": 1}, normed=True) == [("a!1", 1), ("b!1", 1), ("a!1", 0)]
    assert ranked(engine, {"猫": 1}, normed=True, top=1) == [("a!1", 1)]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"b!1": None}, [("b!1", 1)]),
        ({"a!1": [1, 3]}, [("a!1", 1)]),
        ({"a!1": [0], "b!1": None}, [("a!1", 0), ("b!1", 1)]),
        ({"a!1": []}, []),
        ({}, []),
    ],
)
def test_a_scope_limits_what_is_found(engine, scope, expected):
    assert ranked(engine, {"猫": 1}, scope=scope) == expected


def test_each_query_gets_its_own_hits(engine):
    queries = [{"text": {"鸟": 1}}, {"text": {}}, {"text": {"龙": 1}}, {"comments": {"小猫": 1}}]
    assert [len(hits) for hits in engine.rank(queries, 10)] == [1, 0, 0, 2]


def test_adding_again_changes_nothing(engine):
    queries = [{"text": {"猫": 1, "狗": 1}}]
    before = engine.rank(queries, 10)
    engine.add([CATS, CATS])
    assert engine.held() == {"a!1": 4, "b!1": 2}
    assert engine.rank(queries, 10) == before


def test_a_removed_video_leaves_no_trace_in_the_scores(engine):
    engine.remove(["b!1"])
    assert engine.held() == {"a!1": 4}
    ((hit,),) = engine.rank([{"text": {"鱼": 1}}], 10)
    assert hit.score == pytest.approx(1 + math.log(4 / 2))


def test_clearing(engine):
    engine.clear()
    assert engine.held() == {}
    assert ranked(engine, {"猫": 1}) == []


def test_a_query_past_the_clause_limit_keeps_its_heaviest_terms(engine):
    words = {f"词{number}": 1.0 for number in range(5000)} | {"鸟": 2.0}
    assert ranked(engine, words) == [("a!1", 3)]


def test_many_small_additions_are_all_found(engine, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_SMALL", 2)
    for number in range(7):
        engine.add([Documents(f"c{number}!1", ["", f"兔 n{number}"], ["", ""], ["", ""])])
    engine.remove(["c3!1"])
    assert ranked(engine, {"兔": 1}) == [(f"c{n}!1", 1) for n in range(7) if n != 3]
    assert ranked(engine, {"n5": 1}) == [("c5!1", 1)]


SYNTAX = [
    '"',
    "\\",
    "*",
    "*:*",
    "${user.home}",
    "{!lucene}",
    "a:b",
    "OR",
    "-猫",
    "猫~",
    "\\u732b",
    "<b>",
]


def test_syntax_is_text(engine):
    engine.add([Documents("c!1", SYNTAX, [""] * len(SYNTAX), SYNTAX)])
    for window, term in enumerate(SYNTAX):
        assert ranked(engine, {term: 1}) == [("c!1", window)], term


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('猫"\\{}!$()[]^~*?:/+-&|=<>#%', min_size=2, max_size=8))
def test_no_term_finds_what_it_does_not_spell(engine, term):
    assert ranked(engine, {term: 1}) == []
