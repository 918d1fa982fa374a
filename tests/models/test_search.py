import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from ave_models.pretrained import SIGLIP2_BASE, WHISPER_SMALL, fetch
from ave_models.search.alignment import Spoken, sentences, timed_words, token_times, trimmed
from ave_models.search.passages import LONGEST, SAMPLE_RATE, left_out, opening_passage, scattered
from ave_models.search.phrases import PhraseEmbedder
from ave_models.search.whisper import Whisper, log_mel
from made import tone
from spoken import speak


def test_the_text_half_agrees_with_transformers():
    from transformers import SiglipTextModel

    weights = fetch(SIGLIP2_BASE)
    ids = Tokenizer.from_file(str(weights.with_name("tokenizer.json"))).encode("a red car").ids
    with torch.inference_mode():
        theirs = SiglipTextModel.from_pretrained(weights.parent)(torch.tensor([ids + [0] * (64 - len(ids))]))
    ours = PhraseEmbedder(weights)
    assert ours.embed("A red car") @ torch.nn.functional.normalize(theirs.pooler_output)[0].numpy() > 0.9999
    assert np.isfinite(ours.describe("word " * 400)).all()


def test_whisper_tells_the_language_and_invents_nothing_for_noise():
    whisper = Whisper(fetch(WHISPER_SMALL))
    words, language = whisper.transcribe(speak(6, {1: "Kannst du die Kamera an das Fenster stellen?"}, "de", 16000))
    assert language == "<|de|>" and " Fenster" in [word.text for word in words]
    assert words[0].start == pytest.approx(1, abs=0.25)
    assert whisper.transcribe(np.random.default_rng(0).normal(0, 0.1, 64000).astype(np.float32))[0] == []


def test_passages_cover_the_speech_and_skip_the_rest():
    lines = {40 + 4.5 * i: "We drove to the harbour and waited for the fishing boats." for i in range(9)}
    sound, start, spoken = speak(120, lines, rate=SAMPLE_RATE), 0, []
    while start < len(sound):
        passage = opening_passage(sound[start : start + LONGEST])
        spoken += [(start / SAMPLE_RATE, (start + passage.length) / SAMPLE_RATE)] * passage.spoken
        start += passage.length
    (first, cut), (again, last) = spoken
    assert 37 <= first <= 40 and cut == again and 79 <= last <= 84
    assert np.abs(sound[round(cut * SAMPLE_RATE) - 800 :][:1600]).max() < 0.02, "a word was split"


@pytest.mark.parametrize("length", [1, 700, 5 * SAMPLE_RATE])
def test_silence_holds_no_speech(length):
    assert opening_passage(np.zeros(length, np.float32)) == (length, False)


def test_speech_that_has_no_words_is_found_and_silence_is_not():
    sound = speak(12, {1: "Scene nine, take two.", 5: "Where did you put the keys?"}, rate=SAMPLE_RATE)
    (stretch,) = left_out([Spoken(" Where", 5, 6), Spoken(" keys?", 6, 7)], sound)
    assert stretch == (0, 4.8 * SAMPLE_RATE)


def test_a_sentence_that_was_timed_to_the_line_before_it_is_noticed():
    words = [Spoken(" Go.", 1, 2), Spoken(" You", 4, 4.5), Spoken(" left.", 7, 8)]
    words += [Spoken(" Well,", 9, 9.5), Spoken(" yes.", 11, 12)]
    assert list(scattered(words, 13 * SAMPLE_RATE)) == [(words[1:3], (32_000, 75_200, 144_000))]


def test_the_spectrum_is_the_one_that_whisper_was_trained_on():
    from transformers import WhisperFeatureExtractor

    sound = speak(3, {0.5: "Quiet on set."}, rate=SAMPLE_RATE)
    theirs = WhisperFeatureExtractor()(sound, sampling_rate=SAMPLE_RATE, return_tensors="np").input_features[0]
    np.testing.assert_allclose(log_mel(sound), theirs, atol=2e-3)


def test_a_pause_belongs_to_no_word():
    sound = np.zeros(6 * SAMPLE_RATE, np.float32)
    for start, end in ((1, 1.4), (1.4, 2), (4, 4.4)):
        sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)] = tone(end - start, 900, SAMPLE_RATE)
    path = [(int(np.searchsorted([70, 120], step, "right")), step) for step in range(300)]
    words = trimmed([Spoken(" a", *times) for times in token_times(path, 3)], sound)
    assert [word[1:] for word in words] == [pytest.approx(times, abs=0.03) for times in ((1, 1.4), (1.4, 2), (4, 4.4))]


@pytest.mark.parametrize(
    ("text", "spaced"), [(' He said, "don\'t go." Fine.', True), ("鬱蒼とした森でGoProを回す。はい。", False)]
)
def test_tokens_become_whole_words_and_sentences(text, spaced):
    tokenizer = Tokenizer.from_file(str(fetch(WHISPER_SMALL).with_name("tokenizer.json")))
    tokens = tokenizer.encode(text, add_special_tokens=False).ids
    words = timed_words(tokens, (np.arange(len(tokens))[:, None] + np.arange(2)) / 10, tokenizer.decode, spaced)
    assert "".join(word.text for word in words) == text
    assert (" \"don't" if spaced else "GoPro") in [word.text for word in words]
    assert len(sentences(words)) == 2
