import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from ave_models.pretrained import SIGLIP2_BASE, WHISPER_SMALL, fetch
from ave_models.search.alignment import Spoken, sentences, timed_words, token_times
from ave_models.search.passages import LONGEST, SAMPLE_RATE, opening_passage, resume_at
from ave_models.search.phrases import PhraseEmbedder
from ave_models.search.whisper import Whisper, before_loop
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
    whisper = Whisper(fetch(WHISPER_SMALL), torch.device("cpu"))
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


def test_what_whisper_left_out_is_listened_to_again():
    assert resume_at([Spoken(" so", 9, 10)], LONGEST) == pytest.approx(10.3 * SAMPLE_RATE)
    assert resume_at([Spoken(" so", 27, 28)], LONGEST) == resume_at([], LONGEST) == LONGEST


def test_a_loop_is_cut_after_its_first_turn():
    assert before_loop([1, 2, *[7, 8, 9] * 8]) == 5
    assert before_loop([1, 2, 7, 7, 7, 7]) is None


def test_a_pause_belongs_to_no_token():
    attention = np.zeros((2, 3, 300))
    for token, (start, end) in enumerate([(50, 70), (70, 100), (200, 220)]):
        attention[:, token, start:end] = 1
    assert token_times(attention) == pytest.approx(np.array([[1, 1.4], [1.4, 2], [4, 4.4]]), abs=0.05)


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
