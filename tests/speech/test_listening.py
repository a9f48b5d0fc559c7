"""Edges and transcripts, on real speech."""

import os

import numpy as np
import pytest

from benchmarks.speech import filmed, inside, real_speech
from benchmarks.voices import music, talk
from gaoneng import api
from gaoneng.media.footage import Footage
from gaoneng.media.shots import cut_points
from gaoneng.progress import Progress
from gaoneng.speech.whisper import Whisper
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Word
from gaoneng.timeline.spans import Span
from tests.reel.videos import ffmpeg
from tests.sample import chatter, write_json
from tests.shared import needs_shared
from tests.web.audiences import audience, saved

pytestmark = needs_shared


@pytest.fixture
def stream(long_talk, tmp_path):
    os.link(long_talk.path, path := tmp_path / "talk.flv")
    saved(audience("talk"), tmp_path)
    return path


@pytest.fixture
def asked(monkeypatch):
    """The stretches given to a stand-in for the model, which hears a word every half second."""

    def words(_, sound, start, *__):
        spans.append(Span(start, start + len(sound) / 16_000))
        return [Word(at, at + 0.5, " so.") for at in np.arange(start, spans[-1].end, 0.5).tolist()]

    spans = []
    monkeypatch.setattr(Whisper, "words", words)
    return spans


@pytest.mark.parametrize("limits", [{}, {"length": 20}, {"total": 50}])
def test_found_clips_start_and_end_in_pauses_within_their_limits(
    stream, long_talk, tmp_path, limits
):
    clips = api.find(stream, **limits).clips
    deaf = api.find(stream.with_suffix(".json").rename(tmp_path / "alone.json"), **limits).clips
    assert inside(deaf, long_talk.cues) > inside(clips, long_talk.cues) == 0
    assert np.abs(np.subtract([c.span for c in clips], [c.span for c in deaf])).max() <= 7.5
    assert max(clip.span.length for clip in clips) <= limits.get("length", 300)
    assert sum(clip.span.length for clip in clips) <= limits.get("total", 300)


def test_cut_keeps_the_edges_that_were_found_and_those_that_were_given(stream, tmp_path):
    (reel,) = api.cut(stream, output=tmp_path / "found.mp4")
    found = sorted(clip.span for clip in api.find(stream).clips)
    assert np.allclose([clip.span for _, clip, _ in reel.clips], found, atol=0.034)
    (reel,) = api.cut(stream, output=tmp_path / "given.mp4", clips=[Clip(11, 17)])
    assert reel.clips[0].clip.span == (11, 17)


def test_a_change_of_shot_and_a_keyframe_are_told_apart(tmp_path):
    shots = "testsrc2=d=2.2:s=320x180:r=25[a];mandelbrot=s=320x180:r=25,trim=0:2[b];[a][b]concat"
    ffmpeg(
        "-filter_complex",
        shots,
        "-c:v libx264 -preset veryfast -g 75 -sc_threshold 0",
        path := tmp_path / "a.flv",
    )
    with Footage([path]) as footage:
        assert cut_points(footage, Span(0.5, 4)) == ([pytest.approx(2.2)], [pytest.approx(3)])


def test_no_second_is_transcribed_twice_even_after_a_stop(command, stream, long_talk, asked):
    class Stops(Progress):
        def update(self, task, done, total):
            if task == "Transcribing" and done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.transcribe(stream, progress=Stops())
    # Saved beside the video, it must not pass for subtitles of the whole.
    assert command("transcribe", stream, "-o", stream.with_suffix(".srt")).status == 0
    assert 0 < sum(span.length for span in asked) < 200
    assert api.transcribe(stream).seconds == 0
    whole = api.transcribe(stream, all=True, output=stream.with_suffix(".srt"))
    assert whole.cues[0].start < 5 < 290 < whole.cues[-1].start
    edges = np.ravel(sorted(asked))
    assert (np.diff(edges) > -1e-3).all()
    split = [
        cue.span
        for cue in long_talk.cues
        if not any(a <= cue.start + 0.1 and cue.end - 0.1 <= b for a, b in asked)
    ]
    assert split == [], sorted(asked)


def test_real_speech_is_transcribed_in_time_and_music_is_not(short_sentences, tiny_model, tmp_path):
    sound, (first, second) = talk(short_sentences[2:], 8, (1.5, 1.5))
    path = filmed(np.concatenate([0.05 * music(40), sound, 0.05 * music(10)]), tmp_path / "a.mp4")
    heard = api.transcribe(path, all=True, speech_model=tiny_model)
    assert heard.seconds < 30
    assert "kind of business" in heard.cues[0].text.lower()
    assert "convenient" in " ".join(cue.text for cue in heard.cues)
    assert heard.cues[0].start == pytest.approx(40 + first.start, abs=0.25)
    assert heard.cues[-1].end == pytest.approx(40 + second.end, abs=0.35)
    assert "business" in str(api.recap(path).as_dict())


def test_no_sentence_of_a_window_is_skipped(tiny_model, tmp_path):
    sound, said = talk([real_speech()[n] for n in (0, 1, 2, 4)], 13.5, (1, 1))
    cues = api.transcribe(filmed(sound, tmp_path / "a.mp4"), all=True, speech_model=tiny_model).cues
    middles = [(cue.start + cue.end) / 2 for cue in said]
    assert [any(cue.start < at < cue.end for cue in cues) for at in middles] == [True] * 4


def test_what_the_model_skips_is_given_to_it_again(stream, long_talk, monkeypatch):
    def words(_, sound, start, *__):
        """It stops after four sentences."""
        within = [
            c for c in long_talk.cues if start < (c.start + c.end) / 2 < start + len(sound) / 16_000
        ]
        return [
            Word(cue.start, cue.end, " Heard.")
            for cue in within[: 4 if len(sound) > 400_000 else None]
        ]

    monkeypatch.setattr(Whisper, "words", words)
    cues = api.transcribe(stream, clips=[Clip(10, 60)]).cues
    assert (
        len(cues)
        == sum(cues[0].start < cue.end and cue.start < cues[-1].end for cue in long_talk.cues)
        > 15
    )


def test_a_long_video_is_lined_up_from_samples_of_its_sound(stream, long_talk, monkeypatch):
    """The stand-in for the model gives each sentence a made-up name, which the chat echoes."""
    names = {cue: f"name{n}" for n, cue in enumerate(long_talk.cues)}

    def words(_, sound, start, *__):
        end = start + len(sound) / 16_000
        return [
            Word(c.start, c.end, f" {name}.") for c, name in names.items() if start <= c.start < end
        ]

    monkeypatch.setattr(Whisper, "words", words)
    echoes = [(cue.start + 44 + n % 3, name, name) for n, (cue, name) in enumerate(names.items())]
    write_json(stream.with_suffix(".json"), sorted(chatter(340) + echoes[::2]))
    (piece,) = (synced := api.sync(stream)).pieces
    assert piece.offset == pytest.approx(-42, abs=2)
    assert sum(span.length for span in synced.video.speech.heard) < 200
