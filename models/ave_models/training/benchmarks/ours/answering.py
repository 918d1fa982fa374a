"""Puts a protocol's questions to a model that runs in NumPy."""

from collections.abc import Callable, Sequence

from ave_models.training.benchmarks.run import Run


def answered[Q, A](run: Run, doing: str, questions: Sequence[Q], answer: Callable[[Q], A]) -> list[A]:
    """The processes divide the questions, and each gets all the answers."""
    share, answers = questions[run.team.part(len(questions))], []
    for done, question in enumerate(share):
        run.tell(doing, done / len(share), None)
        answers.append(answer(question))
    return [each for part in run.team.collect(answers) for each in part]
