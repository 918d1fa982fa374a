"""The evaluation of the picture tags, as Markdown."""

from collections.abc import Mapping, Sequence
from math import isnan

from ave_models.arrays import Floats, Odds
from ave_models.head import Head
from ave_models.picture.tags import VALUES
from ave_models.training.metrics import Accepted, confusion_table, mean_per_class, reliability_table, table
from ave_models.training.picture.labels import ATTRIBUTES
from ave_models.training.picture.samples import Sample

Answers = Sequence[tuple[Sample, dict[str, Odds]]]


def answer(heads: Mapping[str, Head], samples: Sequence[Sample], contents: Floats) -> Answers:
    columns = {name: head.odds(contents) for name, head in heads.items()}
    return [(sample, {name: columns[name][row] for name in heads}) for row, sample in enumerate(samples)]


def _best(odds: Odds) -> str | None:
    return max(odds, key=odds.__getitem__)


def _pairs(answers: Answers, name: str) -> tuple[list[Accepted], list[str | None]]:
    known = [(sample.labels[name], _best(tags[name])) for sample, tags in answers if name in sample.labels]
    return [truth for truth, _ in known], [given for _, given in known]


def _score(answers: Answers, name: str) -> str:
    """Pictures that the tag doesn't apply to are left out: they are easy, and null is not one of its values."""
    score = mean_per_class(*_pairs([pair for pair in answers if pair[0].labels.get(name, (None,))[0]], name))
    return "too few" if isnan(score) else f"{score:.2f}"


def score_table(rows: Mapping[str, Answers]) -> str:
    cells = [[title, len(answers), *(_score(answers, name) for name in ATTRIBUTES)] for title, answers in rows.items()]
    return table(["", "Pictures", *ATTRIBUTES], cells)


def confusions(answers: Answers, names: Sequence[str] = ATTRIBUTES) -> str:
    return "\n\n".join(f"`{name}`\n\n{confusion_table(*_pairs(answers, name), VALUES[name])}" for name in names)


def reliability(answers: Answers) -> str:
    tags = [
        (tags[name], sample.labels[name]) for sample, tags in answers for name in ATTRIBUTES if name in sample.labels
    ]
    return reliability_table([max(odds.values()) for odds, _ in tags], [_best(odds) in truth for odds, truth in tags])


def write_report(test: Answers, peer: Answers, folds: Answers, left_out: Mapping[str, Answers]) -> str:
    sources = sorted({sample.source for sample, _ in test})
    held_out = {
        "**Held out, all**": test,
        **{f"Held out, {source}": [pair for pair in test if pair[0].source == source] for source in sources},
        "Held out, all: linear heads on pooled features alone": peer,
        "Cross-validation, one member a fold": [pair for pair in folds if not pair[0].derived],
        **{f"All of {source}, by one member trained without it": answers for source, answers in left_out.items()},
    }
    return "\n\n".join(
        [
            "## Picture tags",
            "Mean recall over the classes with at least five pictures; a label `a|b` accepts either. A null type "
            "is no class of the mean, and is wrong wherever the label gives a type first. Sizes of film "
            "stills are people's labels where those exist; all else is model-labelled. Held out is a fifth of each "
            "source, split by clip and near-duplicate, plus Big Buck Bunny and Casablanca. A member is one reader "
            "with its linear heads; the shipped model averages four. Their mix, class offsets and temperature are "
            "fitted on the cross-validation, which covers every source. Rows by source rest on few classes of few "
            "pictures.",
            score_table(held_out),
            "### Confidence of the held-out tags",
            reliability(test),
            "### Confusions on the held-out pictures",
            confusions(test),
            "### Leaders",
            "Real held-out pictures, with the drawn leaders and other views of the cross-validation.",
            confusions([*test, *(pair for pair in folds if pair[0].derived)], ["leader"]),
        ]
    )
