"""Which runs each experiment consists of, by name."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from act_numpy.runner.sweep import TAUS
from act_numpy.training.presets import preset
from act_numpy.training.settings import Settings

Plan = dict[str, Settings]

PAPER_TASKS = "parity", "logic", "addition", "sort"
RUNNING = "running-parity"
TARGET_ERROR = 0.02
TUNING_SEED = 100  # none of the reported seeds
SEEN_BITS = 6
BOOK = {  # not in the repository: docs/results.md says where it comes from
    "file": "runs/pride-and-prejudice.txt",
    "file_checksum": "dfc684d4f857fa938268f9ab9c5567b64bd0691251eca959644adeabe6287a4d",
}
RATES = {  # those tried for the baselines of each `course` preset
    "parity": (1e-3, 2e-3, 4e-3),
    "logic": (2e-3, 4e-3, 8e-3, 1.6e-2),
    "addition": (5e-3, 1e-2, 2e-2, 4e-2),
    "sort": (2e-3, 5e-3, 1e-2, 2e-2),
    RUNNING: (5e-3, 1e-2, 2e-2, 4e-2),
}
SHORTER = 12_000  # iterations on which the rates for parity are tried
FINER_RATES = 2.5e-3, 7e-3, 1.4e-2  # for the repeats that cost about as much as ACT
WIDE_RATES = {  # the best for one update on running parity, by preset and units
    ("quick", 120): 2e-2,
    ("course", 120): 2e-2,
    ("course", 360): 2e-2,
}
DEMO_RATES = 1e-2, 2e-2, 5e-2, 1e-1, 2e-1, 4e-1
OTHER_CONDITIONS: dict[str, dict[str, dict[str, Any]]] = {  # under which ACT is measured too
    **{f"course-{task}": {"M = 100": {"max_updates": 100}} for task in (*PAPER_TASKS, RUNNING)},
    "course-parity": {"M = 100": {"max_updates": 100}, "prefix": {"layout": "prefix"}},
    "course-logic": {"M = 100": {"max_updates": 100}, "10 vectors": {"vectors": 10}},
}


def on_seeds(models: Plan, seeds: int, first: int = 0) -> Plan:
    return {
        f"{name}-seed{seed}": settings.changed(seed=seed)
        for seed in range(first, first + seeds)
        for name, settings in models.items()
    }


def baselines(task: str, size: str) -> Plan:
    return {"repeat": preset(task, size, model="repeat"), "one": preset(task, size, repeats=1)}


def with_baselines(task: str, size: str) -> Plan:
    return {"act": preset(task, size)} | baselines(task, size)


def grid_and_controller(task: str, size: str, taus: Iterable[float], **changes: int) -> Plan:
    grid = {f"tau{tau:g}": preset(task, size, tau=tau, **changes) for tau in taus}
    return grid | {"controller": preset(task, size, target_error=TARGET_ERROR, **changes)}


def at_rates(models: Plan, rates: Iterable[float]) -> Plan:
    return {
        f"{name}-rate{rate:g}": settings.changed(learning_rate=rate, seed=TUNING_SEED)
        for name, settings in models.items()
        for rate in rates
    }


def parity_rivals(**changes: int) -> Plan:
    no_hold = preset("parity", "course", halting_hold=0)
    rivals = baselines("parity", "course") | {"no-hold": no_hold}
    return {name: settings.changed(**changes) for name, settings in rivals.items()}


def on_the_book(models: Plan) -> Plan:
    return {name: settings.changed(**BOOK) for name, settings in models.items()}


def one_to_eight_repeats() -> Plan:
    return {f"repeats{n}": preset(RUNNING, "course", repeats=n) for n in range(1, 9)}


def wide() -> Plan:
    return {
        f"{size}{units}": preset(RUNNING, size, repeats=1, hidden_size=units, learning_rate=rate)
        for (size, units), rate in WIDE_RATES.items()
    }


def frontier() -> Plan:
    """All but the preset's own τ and its two baselines, which are course-running-parity."""
    others = {
        k: s
        for k, s in one_to_eight_repeats().items()
        if s not in baselines(RUNNING, "course").values()
    }
    pondernet = {
        "pondernet0.6": preset(RUNNING, "course", model="pondernet", beta=0.1, lambda_p=0.6)
    }
    return grid_and_controller(RUNNING, "course", (0.01, 0.06, 0.1)) | others | pondernet


def demo_rates() -> Plan:
    models = {f"rate{r:g}": preset("parity", repeats=1, learning_rate=r) for r in DEMO_RATES}
    return on_seeds(models, 3)


def five_models() -> Plan:
    return baselines("parity", "quick") | {
        "tau0.001": preset("parity", tau=0.001),
        "controller": preset("parity", target_error=TARGET_ERROR),
        "pondernet": preset("parity", model="pondernet"),
    }


def sort_of_15(**changes: Any) -> Settings:
    """The paper's 2 to 15 numbers."""
    sizes = {"length": 15, "hidden_size": 128, "iterations": 12_000}
    return preset("sort", "course", **sizes | changes)


def full_sort_rates() -> Plan:
    trial = sort_of_15(repeats=4, iterations=3000)
    return at_rates({"repeats4": trial}, (1e-3, 2.5e-3, 5e-3))


def full_sort() -> Plan:
    """With a hold, ACT starts as four repeats. So it takes their learning rate."""
    deep = partial(sort_of_15, learning_rate=2.5e-3)
    return {
        "one": sort_of_15(repeats=1),
        "one-longer": sort_of_15(repeats=1, iterations=36_000),
        "repeats4": deep(repeats=4),
        "held": deep(max_updates=20, halting_bias=-1, halting_hold=0.5),
    }


EASY_LOGIC = {"gates": 3, "hidden_size": 32, "iterations": 1500, "max_updates": 8}
PLANS: dict[str, Plan] = {
    "course-parity": on_seeds({"act": preset("parity", "course")} | parity_rivals(), 3, first=3),
    # The short trial preferred this rate, but in a whole run it is far worse than ACT's own.
    "fast-no-hold": {"no-hold-seed3": parity_rivals(learning_rate=4e-3, seed=3)["no-hold"]},
    "rates-parity": at_rates(parity_rivals(iterations=SHORTER), RATES["parity"]),
    **{f"course-{task}": on_seeds(with_baselines(task, "course"), 3) for task in PAPER_TASKS[1:]},
    **{f"rates-{t}": at_rates(baselines(t, "course"), RATES[t]) for t in PAPER_TASKS[1:]},
    f"course-{RUNNING}": on_seeds(with_baselines(RUNNING, "course"), 5),
    f"rates-{RUNNING}": at_rates(one_to_eight_repeats(), RATES[RUNNING])
    | at_rates({f"repeats{n}": preset(RUNNING, "course", repeats=n) for n in (3, 4)}, FINER_RATES),
    "frontier": on_seeds(frontier(), 5),
    f"quick-{RUNNING}": on_seeds(with_baselines(RUNNING, "quick"), 5),
    f"rates-quick-{RUNNING}": at_rates(baselines(RUNNING, "quick"), (*RATES[RUNNING], 8e-2)),
    "wide": on_seeds(wide(), 5),
    "rates-wide": at_rates(wide(), (2.5e-3, *RATES[RUNNING])),
    "course-text": on_seeds(on_the_book(with_baselines("text", "course")), 3),
    "demo-rates": demo_rates(),
    "quick-parity": on_seeds(grid_and_controller("parity", "quick", TAUS) | five_models(), 10),
    "more-seeds": {
        f"controller-seed{seed}": preset("parity", target_error=TARGET_ERROR, seed=seed)
        for seed in range(10, 20)
    },
    "quick-logic": on_seeds(grid_and_controller("logic", "quick", (0.003, 0.01, 0.02, 0.03)), 3),
    "easy-logic": on_seeds(grid_and_controller("logic", "quick", TAUS, **EASY_LOGIC), 3),
    "unseen-bits": on_seeds(
        {k: s.changed(max_difficulty=SEEN_BITS) for k, s in five_models().items()}, 3
    ),
    "rates-full-sort": full_sort_rates(),
    "full-sort": on_seeds(full_sort(), 1),
}
