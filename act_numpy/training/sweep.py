"""The paper's grid search over τ and seeds, with the two baselines."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from act_numpy.files import PathLike, is_empty, writable_folder, write_csv, write_json
from act_numpy.training.assembly import assemble, check_fit
from act_numpy.training.parallel import Outcome, train_all
from act_numpy.training.presets import find_preset, preset
from act_numpy.training.run import Run
from act_numpy.training.settings import Settings
from act_numpy.training.storage import FORMAT_VERSION
from act_numpy.validation import InputError, check_whole_number

TAUS = 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1
PAPER_TAUS = tuple(sorted({i / 10**j for i in range(1, 11) for j in range(1, 5)}))
PAPER_SEEDS = 20
MAX_RUNS = 10_000
MARKER, RESULTS = "sweep.json", "results.csv"
MEASURES = "sequence_error", "mean_updates", "mean_ponder"


@dataclass(frozen=True)
class Sweep:
    outcomes: list[Outcome]

    @property
    def failures(self) -> dict[str, str]:
        return {outcome.name: outcome.failure for outcome in self.outcomes if outcome.failure}

    def by_model(self) -> dict[str, list[Run]]:
        """The finished runs of each τ and each baseline: one for every seed."""
        groups: dict[str, list[Run]] = {}
        for outcome in self.outcomes:
            if outcome.run:
                groups.setdefault(outcome.settings.label, []).append(outcome.run)
        return groups

    def rows(self) -> list[dict[str, Any]]:
        """The lines of results.csv."""
        return [result_row(outcome) for outcome in self.outcomes]


def sweep(
    task: str,
    preset_name: str = "quick",
    *,
    taus: Iterable[float] = TAUS,
    seeds: int = 3,
    out: PathLike | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    callback: Callable[[int, int], None] | None = None,
    **changes: Any,
) -> Sweep:
    """Train ACT at each τ, fixed repeats and one update, each on seeds 0 to seeds − 1.

    out:      a folder for every run and results.csv. Runs that it holds are not trained again.
    executor: any `concurrent.futures.Executor`; by default, `workers` local processes (all cores)
    callback: gets the number of runs that have ended, and the number in all
    changes:  to the preset, for every run. `repeats` sets the fixed-repeat baseline.
    """
    if workers is not None:
        check_whole_number("workers", workers, 1, 1024)
    taus = list(taus) if isinstance(taus, Iterable) else [taus]
    runs = grid(task, preset_name, taus, seeds, changes)
    for settings in {settings.label: settings for settings in runs.values()}.values():
        check_fit(settings, *assemble(settings, None, None))
    folder = None if out is None else claim_sweep_folder(out)

    ended: dict[str, Outcome] = {}
    report = callback or (lambda done, total: None)
    report(0, len(runs))
    with closing(train_all(runs, folder, executor, workers)) as outcomes:
        for outcome in outcomes:
            ended[outcome.name] = outcome
            report(len(ended), len(runs))
    result = Sweep([ended[name] for name in runs])
    if folder:
        write_csv(folder / RESULTS, list(result.rows()[0]), result.rows())
    return result


def grid(
    task: str, preset_name: str, taus: list[float], seeds: int, changes: dict[str, Any]
) -> dict[str, Settings]:
    """The settings of every run, under the name of its folder."""
    check_whole_number("seeds (how many)", seeds, 1, MAX_RUNS)
    if not 0 < len(taus) * seeds <= MAX_RUNS:
        raise InputError(f"taus × seeds must be from 1 to {MAX_RUNS:,}, not {len(taus) * seeds:,}")
    if fixed := sorted(changes.keys() & {"tau", "seed", "model", "target_error"}):
        raise InputError(f"a sweep chooses {fixed[0]} itself: give taus and seeds instead")
    shared = {name: value for name, value in changes.items() if name != "repeats"}
    repeats = changes.get("repeats", find_preset(task, preset_name).repeats)
    with_act = [preset(task, preset_name, tau=tau, **shared) for tau in taus]
    models = {f"tau{act.tau:g}": act for act in sorted(with_act, key=lambda act: act.tau)}
    for n in repeats, 1:
        models[f"repeats{n}"] = preset(task, preset_name, repeats=n, **shared)
    return {
        f"{name}-seed{seed}": settings.changed(seed=seed)
        for seed in range(seeds)
        for name, settings in models.items()
    }


def claim_sweep_folder(out: PathLike) -> Path:
    folder = writable_folder(out)
    if is_empty(folder):
        write_json(folder / MARKER, {"format_version": FORMAT_VERSION})
    elif not (folder / MARKER).exists():
        raise InputError(f"{folder} holds other files than a sweep's: choose a new or empty folder")
    return folder


def result_row(outcome: Outcome) -> dict[str, Any]:
    settings, summary = outcome.settings, outcome.run and outcome.run.summary
    return {
        "run": outcome.name,
        "task": settings.task,
        "model": settings.model,
        "tau": settings.tau if settings.model == "act" else None,
        "repeats": settings.repeats if settings.model == "repeat" else None,
        "seed": settings.seed,
        "learning_rate": settings.learning_rate,
        **{measure: getattr(summary, measure, None) for measure in MEASURES},
        "failure": outcome.failure,
    }
