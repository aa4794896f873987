"""The published results and the pretrained runs follow from the records and today's presets."""

import pytest

from act_numpy import evaluate, load_run, preset
from act_numpy.runner.storage import run_folder
from act_numpy.tasks import TASKS
from experiments import report, store
from experiments.plans import BOOK, PLANS
from experiments.run import main as train_experiments
from experiments.ship import median_run


@pytest.mark.parametrize("experiment", PLANS)
def test_every_planned_run_has_a_record(experiment):
    assert store.load(experiment).keys() == PLANS[experiment].keys()


def test_the_results_page_is_current():
    assert report.RESULTS.read_text("utf-8") == report.text(), "run python -m experiments.report"


@pytest.mark.parametrize("experiment", [name for name in PLANS if name.startswith("rates-")])
def test_each_baseline_has_its_best_learning_rate(experiment):
    def but_for_the_trial(settings):
        return settings.changed(seed=0, learning_rate=1, iterations=1).in_use()

    tried = {}
    for name, record in store.load(experiment).items():
        tried.setdefault(name.partition("-rate")[0], []).append(record)
    reported = [s for name, plan in PLANS.items() if "rates" not in name for s in plan.values()]
    for model, records in tried.items():
        best = PLANS[experiment][min(records, key=lambda r: r["sequence_error"])["run"]]
        same = [s for s in reported if but_for_the_trial(s) == but_for_the_trial(best)]
        wanted = {best.learning_rate}
        if model == "no-hold":  # an ablation, so it is shown at ACT's own rate too
            wanted.add(preset("parity", "course").learning_rate)
        assert {settings.learning_rate for settings in same} == wanted


def test_the_demos_one_update_network_has_its_best_learning_rate():
    tried = store.by_model("demo-rates").values()
    best = min(tried, key=lambda seeds: report.middle(seeds, "sequence_error"))
    assert preset("parity", repeats=1).learning_rate == best[0]["settings"]["learning_rate"]


@pytest.mark.parametrize(
    ("task", "most_error"),
    [
        ("parity", 0.03),
        ("logic", 0.03),
        ("addition", 0.03),
        ("sort", 0.12),
        ("running-parity", 0.005),
    ],
)
def test_the_pretrained_run_holds_on_fresh_data(task, most_error, monkeypatch):
    monkeypatch.setattr("act_numpy.runner.run.EXAMPLES_A_DIFFICULTY", 32)  # only saves time
    run = load_run(f"pretrained:{task}")
    record = median_run(task)
    assert run.settings == preset(task, "course", seed=record["settings"]["seed"])
    fresh = evaluate(run, seed=12345)
    assert fresh.sequence_error <= most_error and fresh.share_at_cap <= 0.02
    assert fresh.sequence_error == pytest.approx(record["sequence_error"], abs=0.015)


def test_the_pretrained_runs_are_small():
    files = [file for task in TASKS for file in run_folder(f"pretrained:{task}").iterdir()]
    assert sum(file.stat().st_size for file in files) < 4_000_000


def test_the_pretrained_text_is_the_recorded_one_and_names_no_folder():
    run = load_run("pretrained:text")
    record = median_run("text")
    assert run.summary.bits_per_character == pytest.approx(record["bits_per_character"], abs=1e-3)
    assert run.settings.task_options == preset("text", "course", **BOOK).task_options | {
        "file": "pride-and-prejudice.txt"
    }
    assert sum(file.stat().st_size for file in run_folder("pretrained:text").iterdir()) <= 500_000


def test_a_finished_run_whose_record_was_lost_is_recorded_again(tmp_path, monkeypatch):
    monkeypatch.setitem(PLANS, "tiny", {"a": preset("parity", iterations=2)})
    monkeypatch.setattr(store, "RUNS", tmp_path)
    monkeypatch.setattr(store, "RECORDS", tmp_path / "records")
    monkeypatch.setattr("sys.argv", ["run", "tiny"])
    train_experiments()
    (store.RECORDS / "tiny.jsonl").unlink()
    train_experiments()
    assert list(store.load("tiny")) == ["a"]
