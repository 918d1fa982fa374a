"""What learning has come to, in the words that the command line and the window share."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.generations import folder_of, in_use, writing
from ave_desktop.services.outputs import write_text

TITLES = {name: attribute.title for name, attribute in ATTRIBUTES.items()} | {
    "next-shot": "Next shot and order",
    "missing-size": "Missing size",
    "missing-tags": "Missing tags",
    "length": "Shot length",
}
HEADINGS = ("Model", "Result", "Before", "After", "Lessons", "Put right", "Others changed")
LEGEND = (
    "Before and after: answers right on held-out shots; for tags, an estimate among those that you looked at. "
    "Put right: your corrections that the new model gets without having seen them. "
    "Others changed: tags that you confirmed or left alone."
)


class Decision(StrEnum):
    ACTIVATED = "activated"
    NOT_BETTER = "not-better"
    TOO_LITTLE = "too-little"


@dataclass(frozen=True)
class Verdict:
    """On one model."""

    model: str
    decision: Decision
    lessons: int
    """Tags that the editor has changed, or cuts."""
    needs: int = 0
    """How many more."""
    before: float | None = None
    after: float | None = None
    held_out: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each kind of lesson, how many there are, and how many answers agree with the editor before and after."""

    def cells(self) -> list[str]:
        """Under HEADINGS."""
        noun = "correction" if self.model in ATTRIBUTES else "cut"
        shares = ["" if share is None else f"{share:.1%}" for share in (self.before, self.after)]
        counts = ["", ""]
        if corrected := self.held_out.get("corrected"):
            others = [tally for kind, tally in self.held_out.items() if kind != "corrected"]
            total, kept = (sum(tally[key] for tally in others) for key in ("lessons", "after"))
            counts = [f"{corrected['after']:,} of {corrected['lessons']:,}", f"{total - kept:,} of {total:,}"]
        result = {
            Decision.ACTIVATED: "Better: now in use",
            Decision.NOT_BETTER: "Not clearly better",
            Decision.TOO_LITTLE: f"Needs {counted(self.needs, f'more {noun}')}",
        }[self.decision]
        return [TITLES[self.model], result, *shares, counted(self.lessons, noun), *counts]


@dataclass(frozen=True)
class Learning:
    models: Sequence[Verdict]
    generation: int
    """The number of the models now in use; 0 for the shipped ones."""
    retagged: int
    """Predicted tags that have changed."""
    labels: int | None = None
    """How many a sheet added."""
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        better = [TITLES[each.model].lower() for each in self.models if each.decision is Decision.ACTIVATED]
        if better:
            outcome = f"Better models for: {', '.join(better)}. {counted(self.retagged, 'tag')} changed."
        elif any(each.decision is Decision.NOT_BETTER for each in self.models):
            outcome = (
                "No new model was clearly better, so those in use stay. Correct and confirm more tags, and train again."
            )
        else:
            outcome = "There is too little to learn from. Correct wrong tags, in different setups, or cut a timeline."
        saved = [] if self.labels is None else [f"{counted(self.labels, 'label')} saved as corrections."]
        return " ".join([*saved, outcome, *self.notes])

    def save(self, library: Library) -> None:
        with writing(library, _last_file(library)) as draft:
            write_text(draft, [json.dumps(asdict(self))])


@dataclass(frozen=True)
class Reverted:
    generation: int
    retagged: int
    moved: bool = True

    def __str__(self) -> str:
        if not self.moved:
            return "The shipped models are in use already."
        models = f"generation {self.generation} of the learned models" if self.generation else "the shipped models"
        return f"Went back to {models}. {counted(self.retagged, 'tag')} changed."


@dataclass(frozen=True)
class Standing:
    """Where a library is with learning."""

    generation: int
    sentence: str
    last: Sequence[Verdict]
    """Of the last training, unless the library has gone back since."""


def standing(library: Library) -> Standing:
    active = in_use(library)
    sentence = (
        f"Generation {active.number} of the learned models is in use."
        if active.number
        else "The shipped models are in use."
    )
    if active.set_aside:
        sentence = f"The shipped models are in use. The learned ones are set aside: {active.set_aside}."
    try:
        last = json.loads(_last_file(library).read_bytes())
        verdicts = [Verdict(**each | {"decision": Decision(each["decision"])}) for each in last["models"]]
        return Standing(active.number, sentence, verdicts if last["generation"] == active.number else ())
    except OSError, ValueError, KeyError, TypeError:
        return Standing(active.number, sentence, ())


def _last_file(library: Library) -> Path:
    return folder_of(library) / "last.json"
