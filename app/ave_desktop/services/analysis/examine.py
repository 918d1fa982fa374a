"""Leads one file through its steps, from a lane of the crew."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import ceil

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.media.probe import Probe
from ave_desktop.media.survey import Survey
from ave_desktop.services.analysis import gather, watch
from ave_desktop.services.analysis.briefs import Brief, plan_shots
from ave_desktop.services.analysis.crew import Crew
from ave_desktop.services.analysis.messages import Bench, Job, OnlyAProxyError
from ave_desktop.services.analysis.parts import Part, divide
from ave_desktop.services.analysis.skim import worth_skimming
from ave_models.arrays import Picture

WATCHING_SHARE = 0.6
"""About how much of a file's time goes on the first pass."""
LEAST_FOR_THE_GPU = 1280 * 720 * 500
"""Pixels in all. With fewer, starting the GPU's decoder takes longer than it saves."""
BRIEFS_A_STEP, STEPS_A_LANE = 4, 4


class Examination:
    def __init__(self, job: Job, crew: Crew, receive: Callable[[gather.Gathered], None]) -> None:
        """`receive` is called from several threads, and in any order."""
        self._job, self._crew, self._receive = job, crew, receive
        self._watched: list[float] = [0]
        self._gathered, self._briefs = 0, 1
        self._frame_bytes = 0
        self.essence = ""

    @property
    def share(self) -> float:
        watched = sum(self._watched) / len(self._watched)
        return WATCHING_SHARE * watched + (1 - WATCHING_SHARE) * self._gathered / self._briefs

    def run(self) -> Clip:
        clip, notes = self._watch()
        clip = self._completed(clip)
        self._gather(clip, plan_shots(clip, notes, self._job.pinned), notes.pictures)
        return clip

    def _completed(self, clip: Clip) -> Clip:
        return replace(clip, follows=self._job.source.follows, lut=self._job.luts.choose(clip.path, clip.camera))

    def _watch(self) -> tuple[Clip, watch.Notes]:
        """Looks at the proxy instead, if there is one with the same frames."""
        source = self._job.source
        if source.original and self._crew.do(watch.compare_proxy, source.path, source.original):
            raise OnlyAProxyError
        facts, packets, self.essence = self._crew.do(watch.read_outline, source.path)
        if isinstance(facts, Clip):
            return facts, watch.blank_notes(facts)
        self._frame_bytes = facts.frame_bytes
        if source.proxy and packets and self._crew.do(watch.compare_proxy, source.proxy, source.path):
            original = facts.clip(packets.index)
            with suppress(DamagedError, UnsupportedError):
                small = self._crew.do(watch.read_outline, source.proxy)
                if isinstance(small.facts, Probe):
                    proxy, notes = self._watch_file(small.facts, small.packets)
                    if (proxy.frames, proxy.rate, proxy.reason) == (original.frames, original.rate, None):
                        return replace(original, proxy=source.proxy), notes
        return self._watch_file(facts, packets)

    def _watch_file(self, facts: Probe, packets: Survey | None) -> tuple[Clip, watch.Notes]:
        pixels = facts.width * facts.height
        on_gpu = packets is not None and pixels * len(packets.index) >= LEAST_FOR_THE_GPU
        if packets:
            parts, skims = divide(packets.index, pixels), worth_skimming(packets, facts.facts["codec"])
            if skims or len(parts) > 1:
                with suppress(DamagedError):
                    return facts.clip(packets.index), self._watch_parts(facts, packets, parts, skims, on_gpu)
        self._watched = [0]
        return self._crew.do(watch.watch_whole, facts, bench=self._bench(0, on_gpu), frame_bytes=facts.frame_bytes)

    def _watch_parts(self, facts: Probe, packets: Survey, parts: list[Part], skims: bool, on_gpu: bool) -> watch.Notes:
        """A file with one cut may have subtler ones, so the first doubt that a skim confirms has all of it decoded."""
        in_doubt = not skims
        is_short_original = len(parts) == 1 and facts.path == self._job.source.path
        take = self._completed(facts.clip(packets.index)) if is_short_original else None

        def skim(place: int) -> watch.Notes | None:
            nonlocal in_doubt
            if in_doubt:
                return None
            bench, two_decoders = self._bench(place, on_gpu=False), 2 * facts.frame_bytes
            notes = self._crew.do(
                watch.skim_part, facts, packets, parts[place], take, bench=bench, frame_bytes=two_decoders
            )
            in_doubt |= notes is None
            return notes

        def decode(place: int) -> watch.Notes:
            bench, part = self._bench(place, on_gpu), parts[place]
            return self._crew.do(watch.watch_part, facts, packets, part, bench=bench, frame_bytes=facts.frame_bytes)

        self._watched, places = [0] * len(parts), range(len(parts))
        skimmed = [notes for notes in self._crew.share(skim, places) if notes] if skims else []
        return watch.join_notes(self._crew.share(decode, places) if in_doubt else skimmed)

    def _bench(self, place: int, on_gpu: bool) -> Bench:
        watched = self._watched

        def beat(share: float) -> None:
            watched[place] = max(watched[place], share)

        return Bench(may_use_gpu=on_gpu, beat=beat)

    def _gather(self, clip: Clip, briefs: list[Brief], at_hand: dict[int, Picture]) -> None:
        self._watched, self._briefs = [1], len(briefs)
        size = max(ceil(len(briefs) / (STEPS_A_LANE * self._crew.lanes)), BRIEFS_A_STEP)

        def receive(gathered: gather.Gathered) -> None:
            self._receive(gathered)
            self._gathered += 1

        def fetch(first: int) -> None:
            some, bench = briefs[first : first + size], Bench(send=receive)
            if clip.has_picture:
                self._crew.do(gather.gather, clip, some, at_hand, bench=bench, frame_bytes=self._frame_bytes)
            else:
                self._crew.do(gather.gather_sound, clip, some, bench=bench)

        self._crew.share(fetch, range(0, len(briefs), size))
