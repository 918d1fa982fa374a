"""Turns the speech in clips into timed words, and gives them back by shot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from time import monotonic

from ave_desktop.core.clip import Clip, Status, Unreadable
from ave_desktop.core.errors import AveError, CancelledError, DamagedError, UnsupportedError
from ave_desktop.core.files import FileState
from ave_desktop.core.progress import Progress, Report, seconds_left, unreported
from ave_desktop.core.shot import Shot
from ave_desktop.core.speech import Line, Word
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.library.transcripts import Transcript
from ave_desktop.services.catalogue.catalogue import locate
from ave_desktop.services.loading import fetch_reporting
from ave_desktop.services.recognising import check_clips
from ave_models.errors import DeviceUnavailableError, WeightsUnavailableError
from ave_models.pretrained import WHISPER_SMALL
from ave_models.search.alignment import Spoken, sentences
from ave_models.search.passages import LONGEST, SAMPLE_RATE, opening_passage
lazy from ave_desktop.media.container import explained
lazy from ave_desktop.media.sound import SoundReader
lazy from ave_models.search.whisper import Whisper

SAVE_EVERY = 60
"""Seconds of work, within a long clip."""


@dataclass
class TranscriptSummary:
    transcribed: int = 0
    words: int = 0
    without_speech: int = 0
    failures: list[Unreadable] = field(default_factory=list)
    """Clips that are offline or can't be read. They are tried again next time."""
    unfinished: str | None = None
    """Why speech could not be transcribed, if it couldn't."""

    def __str__(self) -> str:
        parts = [f"{counted(self.transcribed, 'clip')} transcribed, {counted(self.words, 'word')}"]
        counts = {"without speech": self.without_speech, "offline or unreadable": len(self.failures)}
        parts += [f"{count:,} {what}" for what, count in counts.items() if count]
        return "There is no new sound to transcribe." if self == TranscriptSummary() else "; ".join(parts) + "."


def lines_of(library: Library, shot: Shot) -> list[Line]:
    """What is said during the shot."""
    lines = library.transcripts.load(shot.clip.id).lines
    heard = ([word for word in line if shot.start_frame <= word.middle_frame < shot.end_frame] for line in lines)
    return [
        Line(max(words[0].start_frame, shot.start_frame), "".join(word.text for word in words).strip())
        for words in heard
        if words
    ]


def transcribe(library: Library, *, report: Report = unreported, device: str = "auto") -> TranscriptSummary:
    """It can stop anywhere and resume. A clip that can't be read stops nothing else."""
    check_clips(library, library.transcripts.waiting(), report)
    clips = list(locate(library, library.transcripts.waiting()).values())
    run = _Transcription(library, report, device, clips)
    for place, clip in enumerate(clips, 1):
        try:
            run.listen(clip, f"Transcribing {place:,} of {len(clips):,}: {clip.name}")
        except (DamagedError, UnsupportedError) as error:
            status = Status.OFFLINE if clip.status is Status.OFFLINE else Status.DAMAGED
            run.summary.failures.append(Unreadable(clip.path, status, str(error)))
        except WeightsUnavailableError as error:
            run.summary.unfinished = f"{error} Transcribe again with a connection to make speech searchable."
            break
    return run.summary


class _Transcription:
    def __init__(self, library: Library, report: Report, device: str, clips: Sequence[Clip]) -> None:
        self._library, self._report, self._device = library, report, device
        self.summary = TranscriptSummary()
        self._total = sum(float(clip.seconds(clip.frames)) for clip in clips if clip.status is not Status.OFFLINE)
        self._done, self._doing = 0.0, ""
        self._started = self._reported = monotonic()

    @cached_property
    def _whisper(self) -> Whisper:
        weights = fetch_reporting(WHISPER_SMALL, self._report)
        try:
            return Whisper(weights, self._device, self._beat)
        except DeviceUnavailableError as error:
            raise AveError(str(error)) from error

    def listen(self, clip: Clip, doing: str) -> None:
        """Lines of an earlier transcript stay until this one has passed them."""
        if clip.status is Status.OFFLINE:
            raise DamagedError(clip.reason)
        self._doing, saved = doing, monotonic()
        earlier, reached, _ = self._library.transcripts.load(clip.id)
        lines = [line for line in earlier if clip.seconds(line[0].start_frame) < reached]
        ahead = earlier[len(lines) :]
        self._total -= reached
        with explained():
            file = FileState.of(clip.path)

        def save(*, complete: bool) -> None:
            if not file.is_present():  # Its sound would have read as silence.
                raise DamagedError("The file went offline while it was being transcribed.")
            kept = [] if complete else [line for line in ahead if clip.seconds(line[0].start_frame) >= reached]
            self._library.transcripts.store(clip.id, Transcript(lines + kept, reached, complete))

        try:
            for words, start, end in self._passages(clip, reached):
                lines += [[_word(clip, word, start) for word in sentence] for sentence in sentences(words)]
                self._done, reached = self._done + max(end - reached, 0), max(end, 0)
                if due := monotonic() - saved > SAVE_EVERY:
                    save(complete=False)
                    saved = monotonic()
                self._beat(stored=due)
        except CancelledError:
            if file.is_present():
                save(complete=False)
            raise
        save(complete=True)
        self.summary.transcribed += bool(lines)
        self.summary.without_speech += not lines
        self.summary.words += sum(map(len, lines))
        self._beat(stored=True)

    def _passages(self, clip: Clip, seconds: float) -> Iterator[tuple[list[Spoken], float, float]]:
        """The words of each stretch of sound from then on, timed from its start, with that start and its end."""
        language = None
        with SoundReader(clip, SAMPLE_RATE) as sound:
            first, last = sound.extent()
            start = round((seconds or float(min(first, Fraction(0)))) * SAMPLE_RATE)
            end = round(max(clip.seconds(clip.frames), last) * SAMPLE_RATE)
            while start < end:
                samples = sound.read(Fraction(start, SAMPLE_RATE), min(LONGEST, end - start))[:, 0]
                length, spoken = opening_passage(samples)
                words, language = self._whisper.transcribe(samples[:length], language) if spoken else ([], language)
                yield words, start / SAMPLE_RATE, (start + length) / SAMPLE_RATE
                start += length

    def _beat(self, *, stored: bool = False) -> None:
        if stored or monotonic() - self._reported > 0.2:
            self._reported, share = monotonic(), min(self._done / max(self._total, 1e-3), 1)
            self._report(Progress(self._doing, share, seconds_left(monotonic() - self._started, share), stored))


def _word(clip: Clip, word: Spoken, offset: float) -> Word:
    return Word(word.text, *(clip.frame_at(Fraction(offset + seconds)) for seconds in (word.start, word.end)))
