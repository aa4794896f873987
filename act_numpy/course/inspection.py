"""What a trained network does with one example, step by step."""

from dataclasses import dataclass

import numpy as np

from act_numpy.course.examples import answer_text, input_text, typed_example
from act_numpy.tasks.batch import Batch
from act_numpy.training.assembly import draw
from act_numpy.training.evaluation import predict
from act_numpy.training.run import Run
from act_numpy.training.targets import answers
from act_numpy.validation import InputError


@dataclass(frozen=True)
class InspectedStep:
    input: str
    target: str | None  # None at a step that has none
    answer: str | None
    n_updates: int
    ponder: float
    p: list[float]  # up to N


def inspect_example(
    run: Run, text: str | None = None, seed: int | None = None
) -> list[InspectedStep]:
    """The typed example, or without one a random example: a new one each time, unless seeded."""
    rng = np.random.default_rng(seed)
    batch = example_with_a_target(run, rng) if text is None else typed_example(run.task, text)
    out = predict(run.network, run.params, batch, rng)
    given, x = answers(out.y, batch.targets.shape[2]), batch.x[batch.mask]
    steps = []
    for t in np.flatnonzero(batch.mask).tolist():
        target, answer = (
            answer_text(run.task, classes[t, 0], x) if batch.target_mask[t, 0] else None
            for classes in (batch.targets, given)
        )
        N, shown = int(out.n_updates[t, 0]), input_text(run.task, batch.x[t, 0], t)
        p = out.p[t, :N, 0].tolist()
        steps.append(InspectedStep(shown, target, answer, N, float(out.ponder[t, 0]), p))
    return steps


def example_with_a_target(run: Run, rng: np.random.Generator) -> Batch:
    for _ in range(1000):
        batch = draw(run.task, rng, 1, run.task.difficulties)
        if batch.target_mask.any():
            return batch
    raise InputError("no example of the task has a target")
