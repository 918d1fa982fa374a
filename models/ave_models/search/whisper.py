"""Speech to timed words.

The decoding loop is written out so that one pass of the encoder gives the language, the words, their times and the
odds that there are none, and so that it can be stopped at any token.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
lazy from transformers import WhisperFeatureExtractor

from ave_models.arrays import Floats
from ave_models.search.alignment import STEPS_A_SECOND, Spoken, timed_words, token_times
from ave_models.search.loading import load_network
from ave_models.sound.spectrum import SAMPLE_RATE

UNSPACED = ("<|zh|>", "<|ja|>", "<|th|>", "<|lo|>", "<|my|>", "<|km|>")
SAME_LANGUAGE = 2.0
"""Added to the logit of the language last heard, since a few words may sound like any."""
MOST_DOUBT, MOST_DOUBT_OF_FEW, FEW_TOKENS = 1.2, 0.9, 8
"""Doubt is the probability of no speech less the mean log probability of the tokens. What is invented is short."""
MOST_TOKENS = 440


class Whisper:
    """`beat` is called several times a second, and stops the work by raising."""

    def __init__(self, weights: Path, device: torch.device, beat: Callable[[], None] = lambda: None) -> None:
        self._network = load_network("WhisperForConditionalGeneration", weights, device)
        self._settings = self._network.generation_config
        self._tokenizer = Tokenizer.from_file(str(weights.with_name("tokenizer.json")))
        self._spectrum = WhisperFeatureExtractor(self._network.config.num_mel_bins)
        for layer in (*self._network.model.encoder.layers, self._network.model.decoder):
            layer.register_forward_pre_hook(lambda *_: beat())
        self._queries: dict[int, list[Tensor]] = {layer: [] for layer, _ in self._settings.alignment_heads}
        for layer, kept in self._queries.items():
            projection = self._network.model.decoder.layers[layer].encoder_attn.q_proj
            projection.register_forward_hook(lambda _module, _given, query, kept=kept: kept.append(query[0, -1]))

    @torch.inference_mode()
    def transcribe(self, samples: Floats, earlier: str | None = None) -> tuple[list[Spoken], str | None]:
        """The words in up to 30 seconds of mono sound at SAMPLE_RATE, and their language: the next `earlier`.

        There are none if Whisper doubts that the sound is speech.
        """
        samples = np.nan_to_num(samples)
        levelled = samples * (0.5 / max(float(np.quantile(np.abs(samples), 0.999)), 1e-3))
        spectrum = self._spectrum(levelled, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        heard = self._network.model.encoder(spectrum.to(self._network.device, self._network.dtype))
        opening = self._network(
            encoder_outputs=heard, decoder_input_ids=self._ids(self._settings.decoder_start_token_id)
        )
        logits = opening.logits[0, -1].float().cpu()
        silence = float(logits.softmax(0)[self._settings.no_timestamps_token_id - 1])
        languages = self._settings.lang_to_id
        language = max(languages, key=lambda name: logits[languages[name]] + SAME_LANGUAGE * (name == earlier))
        steps = len(samples) * STEPS_A_SECOND // SAMPLE_RATE
        tokens, log_odds = self._write(heard, opening.cache, languages[language], min(steps // 2, MOST_TOKENS))
        if not tokens or silence - log_odds > (MOST_DOUBT if len(tokens) > FEW_TOKENS else MOST_DOUBT_OF_FEW):
            return [], earlier
        times = token_times(self._attention(heard.last_hidden_state[0, :steps], len(tokens)))
        return timed_words(tokens, times, self._tokenizer.decode, language not in UNSPACED), language

    def _ids(self, *tokens: int) -> Tensor:
        return torch.tensor([tokens], device=self._network.device)

    def _write(self, heard: object, cache: object, language: int, most: int) -> tuple[list[int], float]:
        """The likeliest token at each step, and their mean log probability."""
        settings, end = self._settings, self._settings.eos_token_id
        for kept in self._queries.values():
            kept.clear()
        given = self._ids(language, settings.task_to_id["transcribe"], settings.no_timestamps_token_id)
        tokens: list[int] = []
        log_odds = []
        while True:
            step = self._network(encoder_outputs=heard, decoder_input_ids=given, cache=cache)
            logits = step.logits[0, -1, : end + 1].float()
            logits[[token for token in settings.suppress_tokens if token < end]] = -torch.inf
            best, token = logits.log_softmax(0).max(0)
            log_odds.append(float(best))
            if token == end or len(tokens) >= most:
                return tokens, fmean(log_odds)
            tokens.append(int(token))
            if kept_tokens := before_loop(tokens):
                return tokens[:kept_tokens], fmean(log_odds[:kept_tokens])
            given = self._ids(tokens[-1])

    def _attention(self, heard: Tensor, tokens: int) -> Floats:
        """(heads, tokens, steps), for the heads that are known to follow the speech."""
        maps = []
        for layer, queries in self._queries.items():
            attention = self._network.model.decoder.layers[layer].encoder_attn
            heads = [head for own, head in self._settings.alignment_heads if own == layer]
            query, key = (
                rows.float().unflatten(1, (attention.num_heads, -1)).transpose(0, 1)[heads]
                for rows in (torch.stack(queries[:tokens]), attention.k_proj(heard))
            )
            maps.append((query @ key.mT / query.shape[-1] ** 0.5).softmax(-1))
        return torch.cat(maps).cpu().numpy()


def before_loop(tokens: list[int]) -> int | None:
    """If the tokens end by saying one thing over and over, as Whisper does when lost: how many to keep."""
    for period in range(1, 40):
        length = period * max(4, -(-24 // period))
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            return len(tokens) - length + period
    return None
