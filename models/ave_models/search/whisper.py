"""Speech to timed words, with Whisper as CTranslate2 runs it."""

import ctypes
import json
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, files
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer

from ave_models.arrays import Floats
from ave_models.errors import DeviceUnavailableError
from ave_models.search.alignment import STEPS_A_SECOND, Spoken, timed_words, token_times, trimmed
from ave_models.search.conversion import converted
from ave_models.search.passages import LONGEST, left_out, scattered
from ave_models.sound.spectrum import SAMPLE_RATE

UNSPACED = ("<|zh|>", "<|ja|>", "<|th|>", "<|lo|>", "<|my|>", "<|km|>")
SAME_LANGUAGE = 7.0
"""Multiplies the probability of the language last heard, since a few words may sound like any."""
MOST_DOUBT = 1.05
"""The probabilities of no speech and of another language, less half the mean log probability of the tokens."""
BEAMS = 5
MOST_COMPRESSION = 2.4
"""Text that compresses better than this is Whisper saying one thing over and over, as it does when lost."""
_WINDOW, _HOP, _BANDS = 400, 160, 80


class Whisper:
    """`beat` is called between the steps of the work, and stops it by raising. What fails on a GPU moves to the CPU."""

    def __init__(self, weights: Path, device: str = "cpu", beat: Callable[[], None] = lambda: None) -> None:
        self._folder, self._beat = converted(weights, beat), beat
        self._tokenizer = Tokenizer.from_file(str(weights.with_name("tokenizer.json")))
        self._settings = json.loads(weights.with_name("generation_config.json").read_bytes())
        self._device = _choose_device(device)
        self._network: Any = None

    def transcribe(self, samples: Floats, earlier: str | None = None) -> tuple[list[Spoken], str | None]:
        """The words in up to 30 seconds of mono sound at SAMPLE_RATE, and their language: the next `earlier`.

        There are none if Whisper doubts that the sound is speech.
        """
        while True:
            try:
                self._network = self._network or ctranslate2.models.Whisper(
                    str(self._folder),
                    self._device,
                    compute_type="auto",
                    intra_threads=min(os.process_cpu_count() or 1, 8),
                )
                return self._transcribe_all(np.nan_to_num(samples), earlier)
            except RuntimeError, ValueError:
                if self._device == "cpu":
                    raise
                self._device, self._network = "cpu", None

    def _transcribe_all(self, samples: Floats, earlier: str | None) -> tuple[list[Spoken], str | None]:
        """Whisper may pass over a line, so whatever its words don't account for is listened to again by itself."""
        words, language = self._transcribe_once(samples, earlier)
        if not words:
            return [], earlier

        def again(first: int, last: int) -> list[Spoken]:
            found = self._transcribe_all(samples[first:last], language)[0] if last - first < len(samples) else []
            return [Spoken(text, start + first / SAMPLE_RATE, end + first / SAMPLE_RATE) for text, start, end in found]

        for sentence, (first, pause, last) in list(scattered(words, len(samples))):
            if len(redone := again(first, pause) + again(pause, last)) > len(sentence):
                place = words.index(sentence[0])
                words[place : place + len(sentence)] = redone
        words += [word for stretch in list(left_out(words, samples)) for word in again(*stretch)]
        return sorted(words, key=lambda word: word.start), language

    def _transcribe_once(self, samples: Floats, earlier: str | None) -> tuple[list[Spoken], str]:
        self._beat()
        levelled = samples * (0.5 / max(float(np.quantile(np.abs(samples), 0.999)), 1e-3))
        heard = self._network.encode(ctranslate2.StorageView.from_array(log_mel(levelled)[None]))
        odds, settings = dict(self._network.detect_language(heard)[0]), self._settings
        language = max(odds, key=lambda name: odds[name] * (SAME_LANGUAGE if name == earlier else 1))
        prompt = [
            settings["decoder_start_token_id"],
            settings["lang_to_id"][language],
            settings["task_to_id"]["transcribe"],
        ]
        tokens = self._write(heard, prompt, len(samples) / SAMPLE_RATE, 1 - max(odds.values()))
        if not tokens:
            return [], language
        (aligned,) = self._network.align(heard, prompt, [tokens], len(samples) // _HOP)
        times = token_times(aligned.alignments, len(tokens))
        return trimmed(timed_words(tokens, times, self._tokenizer.decode, language not in UNSPACED), samples), language

    def _write(self, heard: object, prompt: list[int], seconds: float, doubt: float) -> list[int]:
        """With timestamps, without which Whisper passes over far more. They are left out of what is returned."""
        for no_repeats in (0, 4):
            self._beat()
            (written,) = self._network.generate(
                heard,
                [prompt],
                beam_size=BEAMS,
                max_length=min(round(seconds * STEPS_A_SECOND) + 24, 448),
                no_repeat_ngram_size=no_repeats,
                max_initial_timestamp_index=round(seconds * STEPS_A_SECOND),
                return_scores=True,
                return_no_speech_prob=True,
            )
            tokens = [token for token in written.sequences_ids[0] if token < self._settings["eos_token_id"]]
            if doubt + written.no_speech_prob - written.scores[0] / 2 > MOST_DOUBT:
                return []
            text = self._tokenizer.decode(tokens).encode()
            if len(text) <= MOST_COMPRESSION * len(zlib.compress(text)):
                break
        return tokens


def log_mel(samples: Floats) -> Floats:
    """(bands, steps) of 30 seconds, as Whisper was trained on. transformers has this too, but loads PyTorch for it."""
    padded = np.pad(np.pad(samples, (0, LONGEST - len(samples))), _WINDOW // 2, "reflect")
    frames = sliding_window_view(padded, _WINDOW)[::_HOP][:-1] * np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
    level = np.log10(np.maximum(_mel_filters() @ (np.abs(np.fft.rfft(frames)) ** 2).T, 1e-10))
    return np.ascontiguousarray((np.maximum(level, level.max() - 8) + 4) / 4, np.float32)


@cache
def _mel_filters() -> Floats:
    """Slaney's: even up to 1 kHz, which is 15 mels, logarithmic above, and each of the same area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)
    bands = sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, band, [0, 2 / (band[2] - band[0]), 0]) for band in bands], np.float32)


def _choose_device(wanted: str) -> str:
    if wanted == "cpu":
        return wanted
    if ctranslate2.get_cuda_device_count() and wanted != "mps":
        _load_cublas()
        return "cuda"
    if ctranslate2.get_mps_device_count() and wanted != "cuda":
        return "mps"
    if wanted != "auto":
        raise DeviceUnavailableError(
            f"There is no {wanted} device that speech can be transcribed on. Try --device auto."
        )
    return "cpu"


def _load_cublas() -> None:
    """CTranslate2 wants an older cuBLAS than PyTorch brings, and doesn't look in the package that holds it."""
    with suppress(PackageNotFoundError, OSError):
        libraries = (
            file
            for file in files("nvidia-cublas-cu12") or ()
            if re.match(r"(lib)?cublas.*(\.so\.12|\.dll)$", file.name)
        )
        for library in sorted(libraries, key=lambda file: "Lt" not in file.name):  # The other one needs it.
            ctypes.CDLL(str(library.locate()))
