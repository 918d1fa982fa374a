"""Rebuilds the suggestion models."""

from pathlib import Path

from ave_models.training.suggestions.annotations import read_runs
from ave_models.training.suggestions.films import read_edits, read_recuts, read_stills
from ave_models.training.suggestions.holes import build_guesser
from ave_models.training.suggestions.sequences import Corpus, answer_table, ask, cross_validate, fit_sequencer


def build(data: Path) -> str:
    annotated = read_runs(data)
    guesser, missing = build_guesser(annotated)
    recuts = read_recuts(data, [piece.seconds for run in annotated for piece in run.pieces])
    corpus = Corpus(annotated, read_edits(data, reserved=False), read_stills(data), recuts)
    sequencer = fit_sequencer(corpus)
    guesser.save()
    sequencer.save()
    results = cross_validate(corpus)
    for film, pieces, _ in read_edits(data, reserved=True):
        results[film] = ask([(sequencer, pieces)])
        results[f"{film}, without sound"] = ask([(sequencer, [p._replace(head=None, tail=None) for p in pieces])])
    return f"## Suggestions\n\n### Next shot and order\n\n{answer_table(results)}\n\n### Missing shot\n\n{missing}\n"
