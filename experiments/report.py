"""Write docs/results.md and its figures, from the template and the records."""

import math
from collections.abc import Callable
from dataclasses import asdict
from statistics import mean, median
from string import Template

from act_numpy.runner.assembly import assemble
from act_numpy.tables import table
from act_numpy.tasks import TASKS
from act_numpy.training.settings import Settings
from experiments import adder_report, figures, looped_report, paper_addition
from experiments.entropy import BANDS, KINDS
from experiments.frontier import frontier_figure, frontier_models
from experiments.plans import PAPER_TASKS, RUNNING, SEEN_BITS, TARGET_ERROR
from experiments.store import ROOT, Record, by_difficulty, by_model

RESULTS = ROOT / "docs" / "results.md"
Seeds = list[Record]
GRAVES = {  # the errors that the paper reports, with one update and with ACT
    "parity": ("almost 40%", "below 5%"),
    "logic": ("about 20%", "about 0%"),
    "addition": ("no number given", "0%"),
    "sort": ("about 12%", "about 6%"),
}
SIZES = {  # ours, from a run's settings, and the paper's
    "parity": ("{bits} bits, {units} units", "64 bits, 128 units"),
    "logic": ("{vectors} steps, {units} units", "10 steps, 128 units"),
    "addition": ("{numbers} numbers of {digits} digits, {units} units", "5 of 5, 512 units"),
    "sort": ("{length} numbers, {units} units", "15 numbers, 512 units"),
}


def markdown(*rows: list[str]) -> str:
    return table(rows, markdown=True)


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def error_with_updates(error: float, N: float) -> str:
    return f"{percent(error)}% with {N:.1f}"


def middle(seeds: Seeds, key: str) -> float:
    return median(record[key] for record in seeds)


def listed(seeds: Seeds, key: str) -> str:
    """For a sentence."""
    *first, last = (f"{percent(record[key])}%" for record in seeds)
    return f"{', '.join(first)} and {last}"


def each(seeds: Seeds, key: str, show: Callable[[float], str] = percent) -> str:
    return adder_report.each_or_span([record[key] for record in seeds], show)


COLUMNS: dict[str, Callable[[Seeds], str]] = {
    "network": lambda seeds: seeds[0]["model"],
    "median error %": lambda seeds: f"**{percent(middle(seeds, 'sequence_error'))}**",
    "by seed": lambda seeds: each(seeds, "sequence_error"),
    "median N": lambda seeds: f"{middle(seeds, 'mean_updates'):.2f}",
}
SECONDS = {"seconds to train": lambda seeds: f"{middle(seeds, 'seconds'):.0f}"}


def models_table(models: list[Seeds], columns: dict[str, Callable[[Seeds], str]] = COLUMNS) -> str:
    return markdown(
        list(columns), *([cell(seeds) for cell in columns.values()] for seeds in models)
    )


def course(task: str) -> dict[str, Seeds]:
    return by_model(f"course-{task}")


def at_cap(record: Record) -> float:
    shares = record["share_by_updates"]
    return shares[-1] if len(shares) == record["settings"]["max_updates"] else 0.0


def weights(seeds: Seeds) -> str:
    _, net = assemble(Settings(**seeds[0]["settings"]), None, None)
    return f"{sum(map(math.prod, net.param_shapes.values())):,}"


def overview() -> str:
    def cells(task: str) -> list[str]:
        models = (course(task)[name] for name in ("act", "repeat", "one"))
        return [
            error_with_updates(middle(m, "sequence_error"), middle(m, "mean_updates"))
            for m in models
        ]

    return markdown(
        ["task", "ACT", "fixed repeats", "one update"],
        *([task, *cells(task)] for task in ("parity", RUNNING, *PAPER_TASKS[1:])),
    )


def size(task: str) -> str:
    settings = Settings(**course(task)["act"][0]["settings"])
    sizes = asdict(TASKS[task](**settings.task_options))
    return SIZES[task][0].format(units=settings.hidden_size, **sizes)


def beside_the_paper() -> str:
    """The README's table."""
    papers = ["paper: one update", "paper: ACT"]
    ours = ["here: one update", "here: ACT", "here: fixed updates"]
    rows = [["task", *papers, *ours, "our size", "the paper's size"]]
    for task in PAPER_TASKS:
        models = course(task)
        one = percent(middle(models["one"], "sequence_error"))
        act = percent(middle(models["act"], "sequence_error"))
        fixed = percent(middle(models["repeat"], "sequence_error"))
        repeats = models["repeat"][0]["settings"]["repeats"]
        errors = [f"{one}%", f"{act}%", f"{fixed}% ({repeats} updates)"]
        rows.append([task, *GRAVES[task], *errors, size(task), SIZES[task][1]])
    return markdown(*rows)


def parity() -> str:
    def rise(record: Record) -> str:
        N = [level["mean_updates"] for level in record["by_difficulty"]]
        return f"{mean(N[-8:]) / mean(N[:8]):.2f}"

    columns = COLUMNS | {
        "network": lambda seeds: (
            seeds[0]["model"] + (", no hold" if seeds == course("parity")["no-hold"] else "")
        ),
        "rise in N, by seed": lambda seeds: " ".join(map(rise, seeds)),
    }
    return models_table(list(course("parity").values()), columns | SECONDS)


def width() -> str:
    quick = by_model(f"quick-{RUNNING}")
    wide = by_model("wide")
    models = [*quick.values(), wide["quick120"]]
    models += [course(RUNNING)["act"], wide["course120"], wide["course360"]]
    sizes = {
        "bits": lambda seeds: str(seeds[0]["settings"]["task_options"]["bits"]),
        "units": lambda seeds: str(seeds[0]["settings"]["hidden_size"]),
        "weights": weights,
    }
    return models_table(models, sizes | COLUMNS | SECONDS)


def easiest_to_hardest(record: Record) -> str:
    easiest, *_, hardest = (level["mean_updates"] for level in record["by_difficulty"])
    return f"{easiest:.1f} → {hardest:.1f}"


def adaptation() -> str:
    rows = []
    for task in *PAPER_TASKS, RUNNING:
        seeds = course(task)["act"]
        ends = (easiest_to_hardest(record) for record in seeds)
        cap = f"{percent(median(map(at_cap, seeds)))} (M = {seeds[0]['settings']['max_updates']})"
        lifted = percent(middle(seeds, "M = 100")) if "M = 100" in seeds[0] else ""
        rows.append([task, ", ".join(ends), cap, lifted, f"{middle(seeds, 'seconds') / 60:.1f}"])
    return markdown(
        [
            "task",
            "N, easiest → hardest, by seed",
            "% of steps at the cap",
            "error % with M = 100",
            "minutes to train",
        ],
        *rows,
    )


def every_seed() -> str:
    rows = [
        [task, *(each(seeds, "sequence_error") for seeds in course(task).values())]
        for task in PAPER_TASKS[1:]
    ]
    return markdown(["error % by seed", "ACT", "fixed repeats", "one update"], *rows)


def controller() -> str:
    rows = []
    for name, models in {
        "running parity": frontier_models(),
        "`quick` parity": by_model("quick-parity").values(),
        "`quick` logic": by_model("quick-logic").values(),
        "logic with 3 gates, M = 8": by_model("easy-logic").values(),
    }.items():
        (ours,) = [seeds for seeds in models if "target" in seeds[0]["model"]]
        grid = [seeds for seeds in models if "τ" in seeds[0]["model"]]
        on_target = [seeds for seeds in grid if middle(seeds, "sequence_error") <= TARGET_ERROR]
        best = min(on_target, key=lambda seeds: middle(seeds, "mean_updates"))
        N = middle(ours, "mean_updates")
        cheapest = middle(best, "mean_updates")
        versus = f"{cheapest:.2f} (τ = {best[0]['tau']:g})"
        rows.append(
            [name, each(ours, "sequence_error"), f"{N:.2f}", versus, f"**{N / cheapest:.2f}**"]
        )
    return markdown(
        ["task", "error % by seed", "median N", "N of the best fixed τ", "ratio"], *rows
    )


def text_models() -> str:
    def bits(seeds: Seeds) -> str:
        return each(seeds, "bits_per_character", "{:.3f}".format)

    columns = {
        "network": COLUMNS["network"],
        "bits per character, by seed": bits,
        "median N": COLUMNS["median N"],
    }
    return models_table(list(course("text").values()), columns | SECONDS)


def characters() -> str:
    rows = []
    for kind in KINDS:
        row = [kind]
        for band in range(len(BANDS)):
            by_seed = [record["by entropy"][kind][band] for record in course("text")["act"]]
            row.append(" ".join("–" if math.isnan(N) else f"{N:.2f}" for N in by_seed))
        rows.append(row)
    bands = [f"{low} to {low + 1} bits" for low in BANDS]
    return markdown(["character read", *bands], *rows)


def addition_by_digits() -> str:
    rows = [["network", "the paper's mix", "1 digit", "2", "3", "4", "5", "minutes"]]
    for name, options in paper_addition.NETWORKS.items():
        record = paper_addition.RECORDED.published(name, options)
        errors = [record["error"], *record["error by digits"]]
        updates = [record["mean N"], *record["N by digits"]]
        network = {None: "ACT", 1: "one update", 5: "five repeats"}[options.get("repeats")]
        cells = map(error_with_updates, errors, updates)
        rows.append([f"{network}, seed {options['seed']}", *cells, f"{record['seconds'] / 60:.0f}"])
    return markdown(*rows)


def full_sort() -> str:
    remarks = {"one-longer": ", trained three times as long", "held": ", with a hold"}
    rows = [["network", "learning rate", "error %", "N on 2 → 15 numbers", "minutes"]]
    for name, (record,) in by_model("full-sort").items():
        network = record["model"] + remarks.get(name, "")
        rate = f"{record['settings']['learning_rate']:g}"
        error = percent(record["sequence_error"])
        minutes = f"{record['seconds'] / 60:.0f}"
        rows.append([network, rate, error, easiest_to_hardest(record), minutes])
    return markdown(*rows)


def unseen_bits() -> str:
    rows = []
    for seeds in by_model("unseen-bits").values():
        cells = [
            " ".join(
                percent(record["by_difficulty"][bits - 1]["sequence_error"]) for record in seeds
            )
            for bits in range(SEEN_BITS, 9)
        ]
        N = by_difficulty(seeds, "mean_updates")
        rows.append([seeds[0]["model"], *cells, f"{N[SEEN_BITS]:.2f}, {N[8]:.2f}"])
    header = [f"{bits} bits: error % by seed" for bits in range(SEEN_BITS, 9)]
    return markdown(["network", *header, f"median N at {SEEN_BITS}, 8"], *rows)


def text() -> str:
    quick = by_model("quick-parity")
    more = by_model("more-seeds")["controller"]
    return Template((ROOT / "experiments" / "results.template.md").read_text("utf-8")).substitute(
        adaptation=adaptation(),
        frontier=models_table(frontier_models(), COLUMNS | SECONDS),
        every_seed=every_seed(),
        ten_vectors=listed(course("logic")["act"], "10 vectors"),
        overview=overview(),
        parity=parity(),
        prefix=listed(course("parity")["act"], "prefix"),
        fast_no_hold=each(by_model("fast-no-hold")["no-hold"], "sequence_error"),
        width=width(),
        more_seeds=f"{100 * max(record['sequence_error'] for record in more):.2f}",
        full_addition=addition_by_digits(),
        full_sort=full_sort(),
        demo_parity=models_table(
            [quick[name] for name in ("tau0.001", "repeat", "one", "pondernet")]
        ),
        controller=controller(),
        unseen_bits=unseen_bits(),
        text=text_models(),
        characters=characters(),
        **adder_report.tables(),
        **looped_report.tables(),
    )


if __name__ == "__main__":
    RESULTS.write_text(text(), "utf-8")
    for name, figure in {
        "long_addition": adder_report.long_addition_figure(),
        "carry": adder_report.carry_figure(),
        "ways_to_stop": adder_report.ways_to_stop_figure(),
        "looped": looped_report.looped_figure(),
        "parity": figures.parity_figure(),
        "tasks": figures.other_tasks_figure(),
        "frontier": frontier_figure(),
        "frontier_act": frontier_figure(act_and_repeats_only=True),
    }.items():
        figure.savefig(RESULTS.parent / "figures" / f"{name}.png", dpi=90)
