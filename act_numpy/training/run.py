"""A run: its settings, its network and weights, and what was measured."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from act_numpy.arrays import Params
from act_numpy.tasks.batch import Task
from act_numpy.training.assembly import Model, measuring_batch_size
from act_numpy.training.evaluation import Measures, measure
from act_numpy.training.settings import Settings
from act_numpy.validation import MAX_SEED, InputError, check_whole_number

EXAMPLES = 8192
EXAMPLES_A_DIFFICULTY = 1024
EXAMPLES_A_RECORD = 512
# Each use of random numbers has a stream of its own, so evaluation never repeats training data.
TRAINING, RECORDS, EVALUATION = 1, 2, 3


@dataclass(frozen=True)
class Record:
    """One point of the learning curves, measured on all difficulties whatever the curriculum."""

    iteration: int
    loss: float  # the mean training loss since the previous record
    sequence_error: float
    mean_updates: float
    mean_ponder: float
    tau: float  # 0 for a model that has none


@dataclass(frozen=True)
class AtDifficulty(Measures):
    difficulty: int


@dataclass(frozen=True)
class Summary(Measures):
    task: str
    model: str
    iterations: int
    examples: int
    tau: float  # at the end of training
    target_error: float | None
    target_reached: bool | None
    by_difficulty: list[AtDifficulty]

    def to_dict(self) -> dict[str, Any]:
        return {"task": self.task, "model": self.model} | asdict(self)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Summary":
        levels = [AtDifficulty(**level) for level in values["by_difficulty"]]
        return replace(cls(**values), by_difficulty=levels)


@dataclass(repr=False)
class Run:
    """What `train` and `load_run` return. Use it with run.network.predict(run.params, x)."""

    settings: Settings
    task: Task
    network: Model
    params: Params
    records: list[Record]
    summary: Summary | None = None  # None until training has finished

    @property
    def iterations(self) -> int:
        """How many have been made."""
        return self.records[-1].iteration if self.records else 0

    def measure(self, difficulties: range, rng: np.random.Generator, examples: int) -> Measures:
        batch_size = measuring_batch_size(self.settings)
        return measure(
            self.network, self.params, self.task, difficulties, rng, examples, batch_size
        )

    def __repr__(self) -> str:
        return f"<Run: {self.settings.task}, {self.settings.label}, {self.iterations} iterations>"


def evaluate(run: Run, seed: int | None = None) -> Summary:
    """Measure the run on fresh examples. Without a seed, the run's own seed draws them."""
    if not isinstance(run, Run):
        raise InputError(f"evaluate takes a run, not {run!r}: open a folder with load_run")
    settings, levels = run.settings, run.task.difficulties
    seed = settings.seed if seed is None else seed
    check_whole_number("seed", seed, 0, MAX_SEED)
    rng = np.random.default_rng([seed, EVALUATION])
    overall = run.measure(levels, rng, EXAMPLES)
    by_difficulty = [
        AtDifficulty(**vars(run.measure(range(d, d + 1), rng, EXAMPLES_A_DIFFICULTY)), difficulty=d)
        for d in levels
    ]
    target = settings.target_error
    return Summary(
        **vars(overall),
        task=settings.task,
        model=settings.label,
        iterations=run.iterations,
        examples=EXAMPLES,
        tau=run.records[-1].tau if run.records else 0.0,
        target_error=target,
        target_reached=None if target is None else overall.sequence_error <= target,
        by_difficulty=by_difficulty,
    )


def summary_of(result: Run | Summary) -> Summary:
    """The summary itself, or a run's. An unfinished run is measured as it stands."""
    if isinstance(result, Run):
        return result.summary or evaluate(result)
    if not isinstance(result, Summary):
        raise InputError(f"expected a run or its summary, not a {type(result).__name__}")
    return result
