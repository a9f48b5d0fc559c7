"""Whisper, run by faster-whisper on up to half a minute of sound at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.errors import GaonengError
from gaoneng.extras import require_extra
from gaoneng.media.listening import RATE, Sound
from gaoneng.parallel import cores
from gaoneng.pretrained import Pretrained, converted_folder, model_name
from gaoneng.progress import QUIET, Progress
from gaoneng.speech.wording import Script, in_script
from gaoneng.timeline.cues import Word

CPU_MODEL, GPU_MODEL = "openai/whisper-small", "openai/whisper-large-v3-turbo"
SURE_OF_LANGUAGE = 0.85
LAST_WORD = 1.0  # seconds from the end of a window, within which a word is its last
# Without an example, Whisper writes Chinese with no punctuation.
PROMPTS = {"zh": "以下是普通话的句子。"}
# What Whisper says over music, having learnt from subtitles that had credits there.
_INVENTED = re.compile(
    r"(?i)amara\.org|字幕(由|by|志愿者|提供|制作|製作)|(不吝|点赞.?订阅|點贊.?訂閱).{0,12}(打赏|打賞|明镜|明鏡)"
    r"|subtitles by|ご視聴ありがとうございました"
)
_SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v\d)?(-turbo)?")


class _Original(Pretrained):
    """OpenAI's own weights, which have to be converted."""

    def _convert(self, draft: Path) -> None:
        super()._convert(draft)
        self.tokenizer.backend_tokenizer.save(str(draft / "model" / "tokenizer.json"))
        self._load(self._library.AutoFeatureExtractor).save_pretrained(draft / "model")


class _MelFilters(NamedTuple):
    """Multiplies without BLAS, whose rounding depends on its threads and can change the words."""

    weights: NDArray[np.float32]

    def __matmul__(self, spectrum: NDArray[np.float32]) -> Any:
        return np.einsum("mf,ft->mt", self.weights, np.ascontiguousarray(spectrum))


class _Model:
    """It is fetched and loaded only when there is something to transcribe."""

    def __init__(self, name: str | None, threads: int, progress: Progress) -> None:
        self.name, self._threads, self._progress = name, threads, progress
        self.lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets only the name, which must not depend on whether it has a GPU."""
        return _kept_model, (self.name or CPU_MODEL,)

    @cached_property
    def loaded(self) -> Any:
        require_extra("speech", "Transcribing")
        import ctranslate2
        from faster_whisper import WhisperModel

        has_gpu = ctranslate2.get_cuda_device_count() > 0
        name = self.name or (GPU_MODEL if has_gpu else CPU_MODEL)
        name = model_name(f"openai/whisper-{name}" if _SIZE.fullmatch(name) else name, CPU_MODEL)
        is_converted = Path(name, "model.bin").exists() or re.search("faster-|ct2", name)
        if not (is_converted or (folder := converted_folder(name)).is_dir()):
            _Original(name, "--speech-model", self._progress).converted()
        self._progress.status(f"Transcribing with {name}, on the {'GPU' if has_gpu else 'CPU'}.")
        try:
            model = WhisperModel(
                name if is_converted else str(folder),
                compute_type="auto" if has_gpu else "int8",
                cpu_threads=self._threads,
            )
        except Exception as error:  # the loader uses many libraries, each with its own errors
            cause = str(error).strip().split("\n")[0][:160]
            raise GaonengError(f"{name} cannot be loaded ({cause}); see --speech-model") from None
        model.feature_extractor.mel_filters = _MelFilters(model.feature_extractor.mel_filters)
        return model


@lru_cache(1)
def _kept_model(name: str) -> _Model:
    """A worker's, kept from task to task. With 0 threads, its OMP_NUM_THREADS says how many."""
    return _Model(name, 0, QUIET)


class Whisper:
    def __init__(self, name: str | None, language: str | None, progress: Progress) -> None:
        self._model = _Model(name, cores(), progress)
        self.language = language
        """As given, or once the model is sure of it."""

    def _language_of(self, sound: Sound, script: Script) -> str:
        """The viewers' language is believed until the model is sure, as it then stays."""
        model = self._model.loaded
        if self.language and self.language not in model.supported_languages:
            raise GaonengError(
                f"{self._model.name} has no language {self.language}; give a code like zh or en"
            )
        if not model.model.is_multilingual:
            self.language = "en"
        if self.language:
            return self.language
        heard, chance, _ = model.detect_language(sound)
        if chance >= SURE_OF_LANGUAGE or heard == script.language:
            self.language = heard
        return str(self.language or script.language or heard)

    def words(self, sound: Sound, start: float, script: Script, hints: Sequence[str]) -> list[Word]:
        """`start` is when the sound begins. `hints` are names and terms that may be in it."""
        with self._model.lock:
            language = self._language_of(sound, script)
            words = self._words_in(language, sound, start, hints)
        return in_script(words, script) if language == "zh" else words

    def _words_in(
        self, language: str, sound: Sound, start: float, hints: Sequence[str]
    ) -> list[Word]:
        from ctranslate2 import set_random_seed

        set_random_seed(0)  # a second try samples, and must come out alike on any machine
        hinted = ("、" if language in ("zh", "ja") else ", ").join(hints)
        segments, _ = self._model.loaded.transcribe(
            sound,
            language,
            beam_size=1,
            temperature=(0.0, 0.4),
            best_of=2,
            condition_on_previous_text=False,
            initial_prompt=PROMPTS.get(language),
            hotwords=hinted or None,
            word_timestamps=True,
        )
        return [
            Word(round(start + float(word.start), 3), round(start + float(word.end), 3), word.word)
            for segment in _up_to(segments, len(sound) / RATE - LAST_WORD)
            if not _INVENTED.search(segment.text) and segment.compression_ratio < 3
            for word in segment.words
            if word.word.strip()
        ]


def _up_to(segments: Iterable[Any], seconds: float) -> Iterator[Any]:
    """Asked for more, faster-whisper would spend a whole pass on what follows the last word."""
    for segment in segments:
        yield segment
        if segment.end >= seconds:
            return
