"""Retrains a library's models from its corrections and cuts. It reads stored features, and decodes nothing."""

from pathlib import Path

from ave_desktop.core.progress import CurvePoint, Progress, Report, unreported
from ave_desktop.core.vocabulary import MOTION, SOUND
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.generations import in_use
from ave_desktop.services.learning.activating import switch
from ave_desktop.services.learning.corrections import OF_PICTURES, WEIGHTS, Corrections
from ave_desktop.services.learning.cuts import questions
from ave_desktop.services.learning.labels import save_labels
from ave_desktop.services.learning.results import TITLES, Decision, Learning, Verdict
from ave_models.head import SHIPPED
from ave_models.learning.cuts import Questions
from ave_models.learning.generation import Generation
from ave_models.learning.tags import LEAST_CHANGED, Lessons


def learn(library: Library, report: Report = unreported, *, labels: Path | None = None) -> Learning:
    """Each model starts from the shipped one, and takes over only if it beats the one in use on held-out shots."""
    saved = None if labels is None else save_labels(library, labels)
    active = in_use(library)
    course, corrections = _Course(active.generation, report), Corrections(library, report)
    for names in (OF_PICTURES, [MOTION.name], [SOUND.name]):
        heads = Generation(course.learned).heads if SOUND.name in names else SHIPPED
        for name, lessons in corrections.lessons(names, heads):
            course.teach(name, WEIGHTS[name], lessons)
    report(Progress("Reading timelines and edited files"))
    for name, asked in questions(library).items():
        course.teach(name, asked.name, asked)

    verdicts = [course.verdicts.get(name, Verdict(name, Decision.TOO_LITTLE, 0, LEAST_CHANGED)) for name in TITLES]
    number, retagged, notes = active.number, 0, []
    if any(verdict.decision is Decision.ACTIVATED for verdict in verdicts):
        previous = 0 if active.set_aside else active.number
        generation = Generation(course.learned, analysis_version(), previous)
        number, retagged = switch(library, report, active, generation)
    elif active.set_aside:
        number, retagged = switch(library, report, active, Generation(), 0)
    if active.set_aside:
        notes.append(f"The models learned earlier are set aside: {active.set_aside}.")
    if saved and saved.unread:
        notes.append(f"These columns are not tags, and were passed over: {', '.join(saved.unread)[:400]}.")
    if saved and saved.stale:
        notes.append(f"Passed over as unedited: {counted(saved.stale, 'cell')} with a tag that was predicted earlier.")
    if corrections.unusable:
        notes.append(f"Import the footage again to learn from {counted(corrections.unusable, 'further correction')}.")
    result = Learning(verdicts, number, retagged, saved.new if saved else None, notes)
    result.save(library)
    return result


class _Course:
    """The learned heads in use, each replaced as a better one is found."""

    def __init__(self, generation: Generation, report: Report) -> None:
        self.learned = dict(generation.learned)
        self.verdicts: dict[str, Verdict] = {}
        self._report = report

    def teach(self, model: str, weights: str, lessons: Lessons | Questions) -> None:
        if lessons.lacking:
            self.verdicts[model] = Verdict(model, Decision.TOO_LITTLE, lessons.count, lessons.lacking)
            return
        doing, share = f"Learning {TITLES[model].lower()}", list(TITLES).index(model) / len(TITLES)

        def watch(step: int, loss: float) -> None:
            self._report(Progress(doing, share, point=CurvePoint(TITLES[model], step, loss / lessons.count)))

        self._report(Progress(doing, share))
        trial = lessons.learn(self.learned.get(weights), watch)
        if trial.better:
            self.learned[weights] = trial.fitted
        self.verdicts[model] = Verdict(
            model,
            Decision.ACTIVATED if trial.better else Decision.NOT_BETTER,
            lessons.count,
            before=round(trial.before, 4),
            after=round(trial.after, 4),
            held_out={kind: tally._asdict() for kind, tally in trial.tallies.items()},
        )
