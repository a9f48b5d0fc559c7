from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.recap import merging
from gaoneng.recap.candidates import CandidateSentence, extracted
from gaoneng.recap.grounding import evidence_for, is_grounded
from gaoneng.recap.language import language_of, length, sentences_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.pipeline import make_recap, to_summarise
from gaoneng.recap.reading import read_story
from gaoneng.recap.result import Passage, Recap
from gaoneng.recap.selecting import select
from gaoneng.recap.story import Line, ScriptScene, Story
from gaoneng.recap.topics import fit_topics
from gaoneng.timeline.labels import read_labels
from gaoneng.timeline.spans import Span
from tests.recap.stories import FOUNTAIN, Told

OUTLINE = Outline(read_story(FOUNTAIN, None, Told()))


def test_neighbours_merge_only_if_they_share_a_main_character():
    assert [(s.first, s.last) for s in OUTLINE.sequences] == [
        (0, 1),
        (2, 2),
        (3, 4),
        (5, 5),
        (6, 6),
    ]


@given(st.lists(st.lists(st.integers(1, 100), max_size=12), min_size=1, max_size=8))
def test_sequences_hold_every_line_in_order_and_fit_the_model(sizes):
    story = Story(tuple(ScriptScene(tuple(Line("so " * n, "Ann") for n in each)) for each in sizes))
    sequences = Outline(story).sequences
    assert [line for sequence in sequences for line in sequence.lines] == story.lines
    assert all(sequence.length <= merging.LONGEST + 100 for sequence in sequences)


def test_topic_words_are_ten_and_never_names():
    words = OUTLINE.topic_words
    assert len(set(words)) == 10
    assert len({"lighthouse", "ferry", "lamp", "storm", "contract"}.intersection(words)) >= 3
    assert {"mara", "quinn", "otto", "brandt"}.isdisjoint(words)


def test_lda_parts_words_that_never_meet():
    chance = np.random.default_rng(1)
    counts = np.kron(np.eye(2), np.ones((30, 8))) * chance.poisson(3, (60, 16))
    topics = fit_topics(counts)
    halves = topics.reshape(-1, 2, 8).sum(axis=2)
    used = halves[halves.sum(axis=1) > 50]
    assert (used.max(axis=1) / used.sum(axis=1) > 0.95).all()
    assert set(used.argmax(axis=1)) == {0, 1}


def test_topic_counts_raise_the_salience_of_the_scenes_that_have_them():
    gain = OUTLINE.salience - Outline(OUTLINE.story, count_topics=False).salience
    assert np.corrcoef(gain, OUTLINE.features["topic words"])[0, 1] > 0.3


@pytest.mark.parametrize(
    ("sentence", "grounded"),
    [
        ("Otto tells Mara that the council is closing the lighthouse.", True),
        ("Mara Quinn burns the letter.", True),
        ("Otto tells Helen that the council is closing the lighthouse.", False),
        ("Otto Quinn mends the radio.", False),
        ("Mara has kept the lighthouse for 40 years.", False),
        ("Otto tells his wife that the council is closing the lighthouse.", False),
        ("Mara kills the postman on the pier.", False),
        ("Mara will not leave the island for a hotel.", True),
        ("Otto has kept the lighthouse for ninety years.", False),
        ("Mara tells Mara about the storm.", False),
        ("Mara burns the letter and burns the letter.", False),
        ("Mara marries a rich dentist abroad.", False),
        ("They have sold the island to a hotel company.", False),
    ],
)
def test_made_up_and_copied_sentences_are_caught(sentence, grounded):
    assert is_grounded(sentence, OUTLINE.sequences[0], OUTLINE) == grounded


def test_a_summary_is_set_where_its_dialogue_is():
    lines = (
        Line("Ann breaks into the bank vault at midnight."),
        Line("The gold is in the cellar.", "Ann"),
        Line("Ann drives the stolen lorry across the border."),
        Line("Nice weather. " * 90, "Bo"),
    )
    written = CandidateSentence("Ann knows where the gold is.", 0, 0, 0, 0, written=True)
    told = make_recap(Outline(Story((ScriptScene(lines),))), 50, [written])
    assert told.summary == f"{lines[0].text} †{written.text} {lines[2].text}"
    before, marked, after = told.as_dict()["scenes"][0]["lines"]
    assert [line["written"] for line in (before, marked, after)] == [False, True, False]
    assert {"text": "The gold is in the cellar.", "speaker": "Ann"} in marked["source"]


@pytest.mark.parametrize(("cheered", "start"), [(None, 40), (80, 80)])
def test_a_summary_of_subtitles_is_timed_by_its_chief_exchange(cheered, start):
    texts = ["It is a fine day for a walk by the sea."] * 9
    texts[4] = "I hid the gold in the cellar of the bank."
    texts[8] = "I would give all my gold for a cup of tea."
    lines = tuple(Line(text, "", Span(10 * n, 10 * n + 3)) for n, text in enumerate(texts))
    curve = np.arange(90) == cheered
    written = CandidateSentence("The gold is in the cellar.", 0, 0, 0, 0, Span(0, 83), written=True)
    told = make_recap(Outline(Story((ScriptScene(lines),)), curve * 1.0), 50, [written])
    assert [passage.span for passage in told.passages] == [Span(start, start + 3)]


def test_dialogue_is_summarised_before_action_and_a_death_is_told_from_any_scene():
    action = ScriptScene((Line("Ann searches the ruined factory for the missing map. " * 30),))
    talk = ScriptScene((Line("We must find the map before the general does. " * 20, "Ann"),))
    death = ScriptScene((Line("Ann falls dead."), Line("Rain. " * 100)))
    outline = Outline(Story((*[action, talk] * 8, death, *[action] * 8)), merge=False)
    assert set(range(1, 16, 2)) <= set(to_summarise(outline, 400))
    assert 16 not in outline.most_salient(6)
    assert "Ann falls dead." in make_recap(outline, 50).summary


@pytest.mark.parametrize(
    ("sentence", "fate"),
    [
        ("Mara shoots Otto.", True),
        ("Otto falls dead.", True),
        ("Mara stabs a button.", False),
        ("Mara shoots Otto a look.", False),
        ("Otto shoots to his feet.", False),
        ("A gull dies.", False),
    ],
)
def test_fates(sentence, fate):
    assert OUTLINE.tells_a_fate(sentence) == fate


def test_evidence_is_the_lines_that_bear_on_a_claim():
    filler = [Line(f"Rain falls on roof number {n} all through the night.") for n in range(40)]
    sequence = merging.SceneSequence((*filler, Line("I hid the key.", "Ann"), *filler), (0,) * 81)
    evidence = evidence_for("Ann hides a key.", sequence)
    assert 'Ann says, "I hid the key."' in evidence
    assert length(evidence) < 130


@pytest.mark.parametrize("words", range(10, 200, 15))
def test_a_pronoun_never_comes_without_the_sentence_that_explains_it(words):
    candidates = [c for n in range(len(OUTLINE.sequences)) for c in extracted(n, OUTLINE)]
    texts = [candidate.text for candidate in select(candidates, OUTLINE, words)]
    assert 0 < sum(map(length, texts)) <= words
    for before, text in zip(["", *texts], texts, strict=False):
        assert not text.startswith("She turns") or before.startswith("Mara lights")
        assert not text.startswith("He tears") or before.startswith("Brandt hugs")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ('Dr. No waits. "Go!" He goes.', ["Dr. No waits.", '"Go!"', "He goes."]),
        ("The F.B.I. Agent stops... and waits.", ["The F.B.I. Agent stops... and waits."]),
        ("你好。走吧？！好", ["你好。", "走吧？！", "好"]),
    ],
)
def test_sentences(text, sentences):
    assert sentences_of(text) == sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("We have to leave the island tonight.", "English"),
        ("我哋今晚要離開呢個島，OK？", "Chinese"),
        ("Nous devons quitter cette île ce soir.", "other"),
        ("今夜この島を出なければなりません。", "other"),
    ],
)
def test_languages(text, language):
    assert language_of(text) == language


@given(st.lists(st.tuples(st.integers(0, 5000), st.integers(100, 90_000)), min_size=1, max_size=9))
def test_labels_hold_every_passage_and_never_overlap(tmp_path_factory, thousandths):
    spans, now = [], 0
    for pause, size in thousandths:
        spans.append(Span((now + pause) / 1000, (now := now + pause + size) / 1000))
    passages = tuple(Passage("1:00 2:00 is the time.", 0, 0, span) for span in spans)
    path = tmp_path_factory.getbasetemp() / "digest.txt"
    path.write_text(Recap(passages, (), (), 1).as_labels())
    clips = read_labels(path).spans
    assert all(c.start <= s.start and s.end <= c.end for c, s in zip(clips, spans, strict=True))
    assert all(a.end <= b.start for a, b in pairwise(clips))
