"""Runs the steps of analysis in this process, where tests can set their constants, or in the real crew."""

import os
import signal

from ave_desktop.core.files import FileState
from ave_desktop.media.cards import Source
from ave_desktop.media.pictures import Developer
from ave_desktop.media.survey import survey
from ave_desktop.services.analysis.examine import Examination
from ave_desktop.services.analysis.messages import Bench, Job
from ave_desktop.services.analysis.parts import Part
from ave_desktop.services.analysis.skim import skim
from ave_models.arrays import GLIMPSE_SIZE


class Alone:
    lanes = 1

    def __init__(self):
        self.steps = []

    def do(self, step, *arguments, bench=None, frame_bytes=0):
        self.steps.append(step.__name__)
        return step((bench or Bench())._replace(may_use_gpu=False), *arguments)

    def share(self, work, items):
        return [work(item) for item in items]


def examined(path, crew=None):
    """The clip, and the first piece of each of its shots."""
    shots = {}
    job = Job(Source(path), FileState.of(path), "")
    clip = Examination(job, crew or Alone(), lambda piece: shots.setdefault(piece.shot.span, piece.shot)).run()
    return clip, list(shots.values())


def skimmed(path):
    """The frames that a skim of the whole file decodes. Raises NotOneTakeError."""
    packets, developer = survey(path), Developer()
    whole = Part(0, 0, len(packets.index))
    return [
        number for number, _ in skim(path, packets, whole, 1, lambda _, frame: developer.rough(frame, GLIMPSE_SIZE))
    ]


def openings(path):
    """The kind of each boundary, by its frame."""
    return {shot.span.start_frame: shot.span.opening.kind for shot in examined(path)[1][1:]}


def analyse_with(analyst, path):
    return analyst.submit(Job(Source(path), FileState.of(path), ""), 1).analysed.result()


def comparable(analysed):
    return [
        (shot.span, shot.motion.tobytes(), [(s.frame, s.thumbnail, s.content.tobytes()) for s in shot.samples])
        for shot in analysed.shots
    ]


def describe_bench(bench):
    return bench.threads, bench.may_use_gpu


def fail_on_gpu(bench, crash):
    """As a driver would."""
    if bench.may_use_gpu and crash:
        os.kill(os.getpid(), signal.SIGKILL)
    if bench.may_use_gpu:
        raise RuntimeError("no surfaces left")
    return "on the CPU"
