import itertools
import os
import sys
from pathlib import Path

import pytest

from act_numpy import load_run, preset, train
from act_numpy.cli.progress import ProgressLine
from act_numpy.tasks import TASKS

TINY = "train", "parity", "--iterations", "20", "--set", "bits=3", "--set", "hidden_size=8"


def are_pictures(paths):
    return paths and all(Path(path).read_bytes().startswith(b"\x89PNG") for path in paths)


@pytest.mark.slow
def test_the_demo_shows_what_it_claims_and_can_be_run_again(cli):
    demo = cli("demo", "--json", "--out", "demo").json
    assert demo["act"]["sequence_error"] <= 0.02 and demo["repeat"]["sequence_error"] <= 0.02
    assert demo["no_act"]["sequence_error"] >= 0.2
    easiest, *_, hardest = (level["mean_updates"] for level in demo["act"]["by_difficulty"])
    assert hardest > easiest and are_pictures(demo["figures"])
    chosen = demo["running_act"]
    fixed = demo["running_repeat"]
    assert chosen["sequence_error"] <= 0.005 < fixed["sequence_error"]
    assert chosen["mean_updates"] == pytest.approx(fixed["mean_updates"], abs=0.5)
    again = cli("demo", "--out", "demo", "--format=svg")
    assert again.code == 0 and "fixed repeats solve it too" in again.out
    assert "Yes, for a network of this size" in again.out and "running_parity.svg" in again.out


def test_train_evaluate_and_plot(cli):
    trained = cli(*TINY, "--json").json
    baseline = cli(*TINY, "--repeat=1", "--json").json
    folders = trained.pop("run"), baseline["run"]
    assert [Path(folder).name for folder in folders] == ["parity-1", "parity-2"]
    assert cli("evaluate", folders[0], "--json").json == trained
    assert cli("evaluate", folders[0], "--json", "--seed=5").json != trained
    assert load_run(folders[1]).settings.learning_rate == preset("parity", repeats=1).learning_rate
    assert are_pictures(cli("plot", *folders, "--json").json["figures"])


def test_a_missed_target_is_reported_and_tau_is_plotted(cli):
    assert "target error 0.10% NOT reached" in cli(*TINY, "--target-error=0.1%", "--out=r").out
    assert str(Path("r/figures/tau.png")) in cli("plot", "r").out


@pytest.mark.parametrize("task", [task for task in TASKS if task != "text"])
def test_inspect_a_random_example(cli, task):
    shown = cli("inspect", f"pretrained:{task}", "--seed=1", "--json").json
    assert all(sum(step["p"]) == pytest.approx(1) for step in shown["steps"])
    assert any(step["target"] for step in shown["steps"]) and are_pictures(shown["figures"])


def test_inspect_a_typed_example(cli):
    steps = cli("inspect", "pretrained:addition", "138 392", "77", "--json").json["steps"]
    assert [step["target"] for step in steps] == [None, "530", "607"]
    (step,) = cli("inspect", "pretrained:parity", "--json", "-+-+").json["steps"]
    assert (step["input"], step["target"]) == ("-+-+", "even")


def test_inspect_warns_of_numbers_that_sort_never_saw(cli):
    assert "between about -3 and 3" in cli("inspect", "pretrained:sort", "30 10 20").err
    assert cli("inspect", "pretrained:sort", "0.3 -1 2").err == ""


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "COMMAND"),
        (["train", "chess"], "invalid choice: 'chess'"),
        ([*TINY, "--tau", "-1e-2"], "tau must be a number in [0, inf)"),
        ([*TINY, "--tau", "nan"], "--tau"),
        ([*TINY, "--tau=0.1", "--repeat=2"], "tau would have no effect"),
        ([*TINY, "--set=beta=0.5"], "beta would have no effect"),
        ([*TINY, "--repeat=2", "--model=act"], "repeats needs model"),
        (["evaluate", "~nobody-at-all/run"], "does not exist"),
        (["sweep", "parity", "--taus", "-1"], "tau must be"),
        (["train", "sort", "--preset=paper", "--repeat=32"], "over the limit"),
        ([*TINY, "--tau=0.1", "--target-error=0.02"], "tau would have no effect"),
        ([*TINY, "--target-error=2"], "0.02 means 2%"),
        ([*TINY, "--seed=-1"], "seed must be"),
        ([*TINY, "--set=epsilon=1"], "epsilon must be"),
        ([*TINY, "--set=max_updates=0"], "max_updates must be"),
        ([*TINY, "--set=cell=tcn"], "unknown cell 'tcn'"),
        ([*TINY, "--set=digits=3"], "unknown setting 'digits'"),
        ([*TINY, "--set=bits=4"], "given twice"),
        ([*TINY, "--set=tau"], "KEY=VALUE"),
        ([*TINY, "--set=batch_size=1e9"], "batch_size must be"),
        (["train", "sort", "--set=hidden_size=50000"], "over the limit"),
        (["train", "sort", "--repeat=9000", "--set=batch_size=60000"], "over the limit"),
        (["train", "sort", "--model=pondernet"], "PonderNet takes one step"),
        ([*TINY, "--resume"], "add --out"),
        ([*TINY, "--resume", "--out=gone"], "gone does not exist"),
        ([*TINY, "--out=file"], "it is a file"),
        (["demo", "--out=file/below"], "cannot write"),
        (["evaluate", "gone"], "gone does not exist"),
        (["evaluate", "."], "has no settings.json"),
        (["evaluate", "pretrained:chess"], "unknown pretrained task"),
        (["evaluate", "pretrained:sort", "--set=tau=1"], "tau cannot change after training"),
        (["evaluate", "pretrained:sort", "--set=length=9"], "change the network's shape"),
        (["inspect", "pretrained:sort", "--set=max_updates=0"], "max_updates must be"),
        (["train", "running-parity", "--preset=paper"], "choose from quick, course"),
        (["plot", "pretrained:sort", "pretrained:logic"], "plot each task alone"),
    ],
)
def test_a_wrong_call_gets_one_line_and_leaves_nothing(cli, args, message):
    Path("file").write_text("mine")
    called = cli(*args)
    assert (called.code, called.out, called.err.count("\n")) == (2, "", 1)
    assert message in called.err
    assert [path.name for path in Path().rglob("*") if path.name != "runs"] == ["file"]


def test_a_diverging_run_exits_1_with_the_cause(cli):
    called = cli(*TINY, "--set=learning_rate=1e30")
    assert called.code == 1 and "became inf" in called.err and "lower learning_rate" in called.err


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_gives_the_time_left(capsys, monkeypatch, on_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    monkeypatch.setattr("act_numpy.cli.progress.monotonic", iter([0, 0.01, 10]).__next__)
    with ProgressLine() as line:
        for done in 500, 501, 600:  # resumed at 500
            line.show("ACT", done, 1000)
    assert capsys.readouterr().err == "\r" * on_terminal + "ACT: 600/1000  40 s left\n"


def test_every_flag_reaches_the_settings(cli):
    cli(*TINY, "--preset=course", "--seed=7", "--tau=0.25", "--set=cell=gru", "--out=r")
    changes = {"iterations": 20, "bits": 3, "hidden_size": 8, "seed": 7, "tau": 0.25, "cell": "gru"}
    assert load_run("r").settings == preset("parity", "course", **changes)


def test_the_text_of_a_summary_has_its_numbers(cli):
    text = cli(*TINY, "--out=r").out
    summary = load_run("r").summary
    assert f"error {summary.sequence_error:.2%}, mean updates N {summary.mean_updates:.2f}" in text
    assert f"ρ {summary.mean_ponder:.2f}" in text
    hardest = summary.by_difficulty[-1]
    row = f"3 {hardest.sequence_error:.1%} {hardest.mean_updates:.2f}"
    assert text.splitlines()[-1].split() == row.split()


def test_a_slow_evaluation_shows_its_progress(cli, monkeypatch):
    monkeypatch.setattr("act_numpy.cli.progress.monotonic", itertools.count(0, 6).__next__)
    for command in [*TINY, "--out=r"], ["evaluate", "r"]:
        assert "measuring each difficulty: 1/3" in cli(*command).err


@pytest.mark.parametrize("command", [("lab", "start", "d"), ("worksheet", "--seed=1", "--out=d")])
def test_a_full_disk_names_the_file_and_leaves_nothing_in_the_way(cli, full_disk, command):
    with full_disk():
        failed = cli(*command)
    assert failed.code == 1 and f"cannot write d{os.sep}" in failed.err
    assert cli(*command).code == 0


@pytest.mark.parametrize(
    "command", [("inspect", "pretrained:logic", "--out=d"), ("gradcheck", "--verbose")]
)
def test_a_seed_decides_what_is_drawn(cli, monkeypatch, command):
    monkeypatch.setattr("act_numpy.runner.standard_checks.CELLS", {})  # only saves time
    first, again, other = (cli(*command, f"--seed={seed}").out for seed in (1, 1, 2))
    assert first == again != other


def test_plot_names_the_figures_that_it_did_not_draw(cli, tiny):
    train(tiny.changed(target_error=0.1), "controlled")
    train(tiny, "plain")
    assert "not drawn" not in cli("plot", "controlled", "--out=figures").err
    assert "not drawn now: tau.png\n" in cli("plot", "plain", "--out=figures").err


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
def test_a_text_in_another_encoding_gets_no_updates_by_kind_of_character(cli):
    Path("text").write_text("a small cat sleeps. " * 10, "utf-16")
    sizes = ["--set=window=4", "--set=hidden_size=3", "--set=iterations=2"]
    assert "save the text as UTF-8" in cli("train", "text", "--file=text", "--out=run", *sizes).out
    assert set(load_run("run").summary.updates_by_character.values()) == {None}
    assert "updates_by_character" not in cli("plot", "run").out
