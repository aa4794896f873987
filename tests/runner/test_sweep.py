import csv
import multiprocessing
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from act_numpy import InputError, load_run, preset, sweep, train
from act_numpy.runner.sweep import PAPER_TAUS, grid
from act_numpy.runner.workers import train_all
from act_numpy.training.presets import find_preset

pytestmark = pytest.mark.slow  # they train

SMALL = {"bits": 3, "hidden_size": 8, "batch_size": 32, "iterations": 20}


class Counting(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *args):
        self.submitted += 1
        return super().submit(*args)


def test_the_papers_grid():
    assert (len(PAPER_TAUS), PAPER_TAUS[0], PAPER_TAUS[-1]) == (37, 1e-4, 1)


def test_the_command_survives_a_failed_run_in_spawned_workers(cli):
    flags = [f"--set={name}={value}" for name, value in SMALL.items()]
    called = cli("sweep", "parity", "--taus", "0.01", "1e300", "--seeds=1", "--json", *flags)
    with open(called.json["csv"], encoding="utf-8") as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    assert called.code == 1 and len(called.json["figures"]) == 5
    assert [row["failure"].split(":")[0] for row in rows] == ["", "DivergenceError", "", ""]
    alone = train(preset("parity", tau=0.01, **SMALL))
    assert float(rows[0]["mean_ponder"]) == alone.summary.mean_ponder


def test_a_killed_worker_costs_only_its_own_run(tiny):
    def kill_the_first_worker():
        while not (workers := multiprocessing.active_children()):
            time.sleep(0.01)
        workers[0].kill()

    threading.Thread(target=kill_the_first_worker, daemon=True).start()
    runs = {"killed": tiny.changed(iterations=10**6), "next": tiny}
    outcomes = {outcome.name: outcome for outcome in train_all(runs, None, workers=1)}
    assert "BrokenProcessPool" in outcomes["killed"].failure and outcomes["next"].run.summary


def test_finished_runs_are_skipped_and_other_settings_refused(tmp_path):
    def go(seeds, **changes):
        with Counting(1) as pool:
            options = {"taus": [0, 0.01], "seeds": seeds, "out": tmp_path, "executor": pool}
            return sweep("parity", **options, **SMALL | changes), pool.submitted

    first, trained_first = go(1)
    second, trained_second = go(2)
    assert (trained_first, trained_second) == (4, 4) and second.rows()[:4] == first.rows()
    assert list(second.by_model()) == ["ACT, τ = 0", "ACT, τ = 0.01", "2 repeats", "one update"]
    with pytest.raises(InputError, match="iterations 20, not 30"):
        go(2, iterations=30)


def test_on_a_dask_cluster_without_a_shared_disk(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    for side in "workers", "client":
        (tmp_path / side).mkdir()
    monkeypatch.chdir(tmp_path / "workers")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        monkeypatch.chdir(tmp_path / "client")  # so "out" means another place to the workers
        executor = client.get_executor()
        result = sweep("parity", taus=[0.01], seeds=1, out="out", executor=executor, **SMALL)
    assert not result.failures and not list((tmp_path / "workers").iterdir())
    alone = train(preset("parity", tau=0.01, **SMALL))
    np.testing.assert_equal(load_run("out/tau0.01-seed0").params, alone.params)


def small_sweep(folder, **changes):
    options = {"taus": [0.01], "seeds": 1} | SMALL | changes
    with ThreadPoolExecutor(1) as pool:
        return sweep("parity", out=folder, executor=pool, **options)


def saved_rows(result):
    with result.csv.open(encoding="utf-8") as file:
        return {row["run"]: row for row in csv.DictReader(file)}


def test_a_second_grid_keeps_the_first_ones_runs(tmp_path):
    before = saved_rows(small_sweep(tmp_path, seeds=2))
    second = small_sweep(tmp_path, taus=[0.001], repeats=3)
    after = saved_rows(second)
    assert after.keys() == {path.name for path in tmp_path.iterdir() if path.is_dir()}
    assert {name: after[name] for name in before} == before
    assert [row["run"] for row in second.rows()] == list(after)
    assert [(label, len(runs)) for label, runs in second.by_model().items()] == [
        ("ACT, τ = 0.001", 1),
        ("ACT, τ = 0.01", 2),
        ("3 repeats", 1),
        ("2 repeats", 2),
        ("one update", 2),
    ]


def test_runs_that_cannot_be_compared_are_listed_but_not_drawn(tmp_path):
    small_sweep(tmp_path, taus=[0.01, 0.02, 0.03], max_updates=3)
    (tmp_path / "tau0.02-seed0/summary.json").unlink()
    (tmp_path / "tau0.03-seed0/settings.json").write_text("")
    train(preset("parity", model="pondernet", **SMALL), tmp_path / "=mine")
    second = small_sweep(tmp_path, taus=[0.1])
    rows = saved_rows(second)
    assert list(second.by_model()) == ["ACT, τ = 0.1", "2 repeats", "one update"]
    assert not second.failures and len(rows) == 7
    assert rows["tau0.01-seed0"]["other_settings"] == "max_updates 3"
    assert float(rows["tau0.01-seed0"]["mean_updates"]) <= 3
    assert rows["tau0.02-seed0"]["failure"] == "not finished"
    assert "damaged" in rows["tau0.03-seed0"]["failure"]
    assert "model pondernet" in rows["./=mine"]["other_settings"]


def test_a_damaged_run_costs_only_itself(tmp_path):
    small_sweep(tmp_path)
    (tmp_path / "repeats1-seed0/settings.json").write_text("")
    again = small_sweep(tmp_path)
    assert list(again.by_model()) == ["ACT, τ = 0.01", "2 repeats"]
    assert "settings.json is damaged" in again.failures["repeats1-seed0"]


def test_a_table_that_a_spreadsheet_holds_is_written_beside_it(tmp_path, monkeypatch):
    def replace(partial, path, real=Path.replace):
        if path.name == "results.csv":
            raise PermissionError(13, "Access is denied")
        real(partial, path)

    monkeypatch.setattr(Path, "replace", replace)
    (written,) = [small_sweep(tmp_path).csv, *tmp_path.glob(".*partial")]
    assert written.name.startswith("results-") and "tau0.01-seed0" in written.read_text()


def test_each_row_is_its_own_run():
    result = small_sweep(None)
    rows = [(row["tau"], row["repeats"], row["mean_updates"]) for row in result.rows()]
    assert rows == [
        (0.01, None, result.outcomes[0].run.summary.mean_updates),
        (None, 2, 2),
        (None, 1, 1),
    ]
    assert {s.seed for s in grid(find_preset("parity", "quick"), [0.1], 3, {}).values()} == {
        0,
        1,
        2,
    }


def test_the_commands_flags_and_table(cli, monkeypatch):
    monkeypatch.setattr("act_numpy.cli.sweep.sweep", partial(sweep, executor=ThreadPoolExecutor(1)))
    flags = [f"--set={name}={value}" for name, value in SMALL.items()]
    text = cli(
        "sweep", "parity", "--preset=course", "--taus=0.5", "--seeds=2", "--out=d", *flags
    ).out
    runs = [load_run(f"d/tau0.5-seed{seed}") for seed in (0, 1)]
    assert runs[0].settings == preset("parity", "course", tau=0.5, **SMALL)
    best, worst = sorted(run.summary.sequence_error for run in runs)
    assert text.splitlines()[1].split()[-4:-1] == [
        f"{e:.1%}" for e in ((best + worst) / 2, best, worst)
    ]
