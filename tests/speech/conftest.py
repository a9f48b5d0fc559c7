from typing import NamedTuple

import numpy as np
import pytest

from benchmarks.speech import filmed, real_speech
from benchmarks.voices import music, talk
from gaoneng.pretrained import converted_folder
from gaoneng.progress import QUIET
from gaoneng.speech.whisper import Whisper


class Talk(NamedTuple):
    path: object
    cues: list


@pytest.fixture(scope="session")
def short_sentences():
    """Real speech that has no pause within it."""
    said = real_speech()
    return [said[n] for n in (2, 4, 6, 7)]


@pytest.fixture(scope="session")
def long_talk(tmp_path_factory, short_sentences):
    """Five minutes of it, over music."""
    sound, cues = talk(short_sentences, 300, (0.5, 1.2))
    return Talk(
        filmed(sound + 0.02 * music(300), tmp_path_factory.mktemp("talk") / "talk.flv"), cues
    )


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAONENG_HOME", str(tmp_path_factory.mktemp("models")))
        Whisper("tiny", "en", QUIET).words(np.zeros(1600, np.float32), 0, None, ())
        return str(converted_folder("openai/whisper-tiny"))
