"""A user's own cell weights, loss, held-out data and starting weights."""

import json
import re
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

import act_numpy as act
from act_numpy import InputError, load_run, plots, sweep, train
from act_numpy.plots.figure_sets import run_figures, sweep_figures
from act_numpy.pondernet.loss import pondernet_loss
from act_numpy.runner.storage import load_results
from act_numpy.runner.workers import can_travel
from act_numpy.training.evaluation import draw
from act_numpy.training.objective import act_loss
from act_numpy.training.scoring import Scoring

pytestmark = pytest.mark.slow  # they train

PAGE = (Path(__file__).parents[2] / "docs/your-own.md").read_text("utf-8")
CLASSES = "import numpy as np, act_numpy as act\n" + "".join(
    re.findall(r"^class .*\n(?:(?: .*)?\n)+", PAGE, re.M)
)
exec(CLASSES, documented := {})
LayerNormRNN = documented["LayerNormRNN"]
Product = documented["Product"]
TASK = Product(np.random.default_rng(0).uniform(-1, 1, (99, 2)))
pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # right code gets no warning


class RandomLabels:
    input_size = 20
    output_size = 1
    difficulties = range(1, 2)

    def __init__(self, seed, held_out=None):
        rng = np.random.default_rng(seed)
        self.held_out = held_out
        self.x = rng.normal(size=(60, 20))
        self.labels = rng.integers(2, size=60)

    def sample(self, rng, batch_size, difficulties):
        rows = rng.integers(60, size=(1, batch_size))
        every = np.ones((1, batch_size), int)
        return act.Batch(self.x[rows], every, self.labels[rows], every, every)


def test_everything_is_measured_on_the_held_out_rows_and_nothing_trained(tiny):
    settings = tiny.changed(hidden_size=24, iterations=200)
    seen, unseen = (train(settings, task=RandomLabels(0, h)) for h in (None, RandomLabels(1)))
    np.testing.assert_equal(seen.params, unseen.params)
    assert (seen.summary.sequence_error, seen.summary.held_out) == (0, False)
    for measured in unseen.summary, unseen.summary.by_difficulty[0], unseen.records[-1]:
        assert measured.sequence_error > 0.3 and measured.step_error == measured.sequence_error
    assert unseen.summary.held_out and unseen.summary.loss > 1


@pytest.mark.parametrize("model", ["act", "repeat", "pondernet"])
def test_gradients_with_own_weights_and_own_loss(model):
    layout = (LayerNormRNN(), 2, 3, 1)
    batch = draw(TASK, np.random.default_rng(0), 5, range(1, 2))
    net = act.Network(*layout, act.ACT() if model == "act" else act.Repeat(2))
    net = act.PonderNet(*layout, 3) if model == "pondernet" else net

    def forward(**params):
        objective, weights = (
            (pondernet_loss, (0.5, 0.3)) if model == "pondernet" else (act_loss, (0.3,))
        )
        loss = objective(net, params, batch, *weights, Scoring.of(TASK))
        return loss.value, loss.grads

    report = act.check_gradients(forward, lambda d, g: {k: d * g[k] for k in g}, net.init_params())
    assert report.passed and report.arrays["gain"].status == "ok"


def test_they_are_trained_saved_resumed_and_plotted(tiny, cli):
    own = {"task": TASK, "cell": LayerNormRNN()}

    def stop(progress):
        if progress.iteration == 25:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tiny, "run", callback=stop, **own)
    train(tiny, "run", resume=True, **own)
    whole = train(tiny, **own)
    np.testing.assert_equal(load_run("run", **own).params, whole.params)
    assert (whole.params["gain"] != 1).all() and whole.summary.loss < 0.1
    assert len(cli("plot", "run", "--json").json["figures"]) == 5


def test_training_starts_from_copies_of_the_given_weights(tiny):
    given = {"W_y": np.full((1, 8), 3.0, np.float32), "b_h": np.array([5.0])}
    run = train(tiny.changed(iterations=1), params=given)
    assert run.params["W_y"] == pytest.approx(3, abs=0.02) and run.params["b_h"] > 4.9
    assert (given["W_y"] == 3).all()


class Forgetful(LayerNormRNN):
    def backward(self, ds, cache):
        return super().backward(ds, cache)[:3]


def spoiled(place, change):
    class Spoiled(LayerNormRNN):
        def backward(self, ds, cache):
            gradients = list(super().backward(ds, cache))
            gradients[place] = change(gradients[place])
            return gradients

    return Spoiled()


class BatchFirst(RandomLabels):
    def sample(self, *args):
        return act.Batch(*(a.swapaxes(0, 1) for a in vars(super().sample(*args)).values()))


def changed(thing, **members):
    vars(thing).update(members)
    return thing


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cell": Forgetful()}, "must return du, ds_prev, dW_s, dgain, but returned 3"),
        (
            {"cell": changed(LayerNormRNN(), own_weights=lambda *_: {"b": [1]})},
            "cannot be called 'b'",
        ),
        ({"task": RandomLabels(0, held_out=TASK)}, "held_out must have the task's input_size"),
        (
            {"task": changed(RandomLabels(0), loss_forward=max)},
            "needs loss_forward, loss_backward and is_wrong",
        ),
        (
            {"task": changed(Product(TASK.rows), loss_backward=lambda d, _: d)},
            "loss_backward must have shape",
        ),
        ({"cell": spoiled(2, lambda dW: dW.sum(axis=0))}, "the cell's dW_s must have shape"),
        ({"cell": spoiled(1, lambda ds: ds[:, :1])}, "the cell's ds_prev must have shape"),
        ({"task": BatchFirst(0)}, "swap the first two axes"),
        ({"params": {"W_y": np.ones(3)}}, "W_y must have shape"),
        ({"params": {"Wy": np.ones(3)}}, "this network has no Wy"),
        ({"task": Product(TASK.rows * np.nan)}, "targets contains NaN"),
    ],
)
def test_what_does_not_fit_is_explained(tiny, given, message):
    with pytest.raises(InputError, match=message):
        train(tiny, **given)


def test_a_sweep_of_classes_that_no_other_process_could_load(tmp_path):
    options = {
        "cell": LayerNormRNN(),
        "taus": [0.01],
        "seeds": 1,
        "iterations": 5,
        "hidden_size": 4,
    }
    first, again = (sweep(TASK, out=tmp_path, repeats=3, **options) for _ in range(2))
    assert list(first.by_model()) == ["ACT, τ = 0.01", "3 repeats", "one update"]
    wider = sweep(TASK, out=tmp_path, **options | {"taus": [0.1]})
    assert len(wider.rows()) == 5 and all("gain" in o.run.params for o in wider.outcomes)
    assert again.rows() == first.rows() and "gain" in again.outcomes[0].run.params


def test_a_sweep_of_classes_from_a_module_uses_other_processes(tmp_path, monkeypatch):
    (tmp_path / "my_cells.py").write_text(CLASSES)
    monkeypatch.syspath_prepend(tmp_path)
    cell = __import__("my_cells").LayerNormRNN()
    result = sweep(act.Parity(2), cell=cell, taus=[0.01], seeds=1, repeats=1, iterations=5)
    assert can_travel({"cell": cell}) and not result.failures
    assert (
        result.outcomes[0].run.params["W_x"].shape == (40, 3)
        and "gain" in result.outcomes[0].run.params
    )


def test_a_held_out_that_is_no_task_is_refused(tiny):
    with pytest.raises(InputError, match="held_out must be a task"):
        train(tiny, task=RandomLabels(0, held_out=np.ones(3)))


def error_labels(figures):
    labels = [ax.get_ylabel() for figure in figures.values() for ax in figure.axes]
    return [label for label in labels if "error" in label]


@pytest.mark.parametrize(
    ("held_out", "source"), [(None, "training data"), (RandomLabels(1), "held-out data")]
)
def test_an_error_says_everywhere_what_it_was_measured_on(tmp_path, held_out, source):
    task = RandomLabels(0, held_out)
    result = sweep(task, taus=[0.01], seeds=1, out=tmp_path, iterations=20, hidden_size=4)
    folder = tmp_path / "tau0.01-seed0"
    run = load_results(folder)
    assert repr(run.summary).startswith(f"Summary(measured_on='{source}'")
    assert json.loads((folder / "summary.json").read_text())["measured_on"] == source
    for table in folder / "metrics.csv", result.csv:
        assert all(source in line for line in table.read_text().splitlines()[1:])
    by_difficulty = {"levels": plots.plot_sweep_by_difficulty(result)}
    labels = error_labels(run_figures({"run": run}))
    labels += error_labels(sweep_figures(result) | by_difficulty)
    assert ["on training data" in label for label in labels] == [held_out is None] * 7


def test_a_plot_of_both_kinds_of_error_tells_them_apart(tiny):
    tasks = {"a": RandomLabels(0), "b": RandomLabels(0, RandomLabels(1))}
    runs = {name: train(tiny, task=task) for name, task in tasks.items()}
    for plot in plots.plot_learning_curves, plots.plot_error_by_difficulty:
        _, labels = plot(runs).axes[0].get_legend_handles_labels()
        assert labels == ["a, on training data", "b, on held-out data"]


def test_a_run_that_was_saved_without_its_source_is_labelled_too(tiny, tmp_path):
    train(tiny, tmp_path, task=RandomLabels(0))
    saved = json.loads((tmp_path / "summary.json").read_text())
    del saved["measured_on"]
    del saved["surrogate_gradient"]
    (tmp_path / "summary.json").write_text(json.dumps(saved))
    assert load_results(tmp_path).summary.measured_on == "training data"


def test_a_sweep_does_not_ignore_an_option_of_the_task_it_is_given():
    with pytest.raises(InputError, match="bits belongs to the task"):
        sweep(act.Parity(3), bits=4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cell": spoiled(3, lambda dgain: 2 * dgain)}, "cell's backward .* dgain: .* factor"),
        ({"cell": spoiled(1, lambda _: 0)}, "ds_prev: it is zero"),
        (
            {"task": changed(Product(TASK.rows), loss_backward=lambda d, e: -d[:, None] * e)},
            "loss_backward .* dy: it has the opposite sign",
        ),
    ],
)
def test_a_wrong_gradient_is_trained_only_as_a_surrogate(tiny, given, message):
    with pytest.raises(InputError, match=message):
        train(tiny, **given)
    (own,) = given.values()
    own.surrogate_gradient = True
    assert train(tiny.changed(iterations=1), **given).summary.surrogate_gradient


@pytest.mark.parametrize("limit", [2, 9])
def test_a_loss_is_checked_on_large_errors_too(tiny, limit):
    class Huber(Product):
        def loss_forward(self, y, targets):
            size = abs(y - targets)
            return np.where(size < 2, size**2 / 2, 2 * size - 2).sum(axis=1), y - targets

        def loss_backward(self, dloss, difference):
            return dloss[:, None] * difference.clip(-limit, limit)

    with nullcontext() if limit == 2 else pytest.raises(InputError, match="give the task"):
        assert train(tiny.changed(iterations=1), task=Huber(TASK.rows)).summary


def test_a_loss_is_not_refused_for_outputs_outside_its_domain(tiny):
    class Logarithm(Product):
        def loss_forward(self, y, targets):
            return np.log(y + 2)[:, 0], y + 2

        def loss_backward(self, dloss, shifted):
            return dloss[:, None] / shifted

    assert train(tiny.changed(iterations=1), task=Logarithm(TASK.rows)).summary


def test_is_wrong_counts_without_an_own_loss(tiny):
    task = changed(RandomLabels(0), is_wrong=lambda y, targets: np.zeros(len(y), bool))
    assert train(tiny.changed(iterations=1), task=task).summary.sequence_error == 0


def test_a_cells_own_weights_start_as_it_says_from_the_seed():
    cell = changed(LayerNormRNN(), own_weights=lambda H, rng: {"gain": 5 + rng.random(H)})
    first, second = (act.Network(cell, 2, 3, 1).init_params(seed)["gain"] for seed in (0, 1))
    assert (first // 1 == 5).all() and (first != second).all()


@pytest.mark.parametrize(
    "other",
    [
        {"task": Product(TASK.rows / 2)},
        {
            "task": changed(
                Product(TASK.rows), loss_backward=lambda d, e: -e, surrogate_gradient=True
            )
        },
        {
            "cell": changed(
                LayerNormRNN(), backward=spoiled(3, abs).backward, surrogate_gradient=True
            )
        },
        {"task": changed(Product(TASK.rows), is_wrong=lambda y, targets: y[:, 0] > 0.5)},
        {"task": Product(TASK.rows, held_out=Product(TASK.rows[:9]))},
        {"cell": changed(LayerNormRNN(), own_weights=lambda H, _: {"gain": np.full(H, 2.0)})},
    ],
)
def test_results_of_a_task_or_cell_that_has_changed_are_not_passed_off(tiny, tmp_path, other):
    own = {"task": TASK, "cell": LayerNormRNN()}
    sizes = {"hidden_size": 4, "iterations": 2}
    for start in (
        lambda **own: train(tiny.changed(**sizes), tmp_path / "run", resume=True, **own),
        lambda **own: sweep(out=tmp_path / "sweep", taus=[0.01], seeds=1, **sizes, **own),
    ):
        start(**own)
        with pytest.raises(InputError, match="has changed since"):
            start(**own | other)
        start(**own)


def test_a_change_to_one_row_of_a_large_table_is_noticed(tiny, tmp_path):
    rows = np.random.default_rng(0).uniform(-1, 1, (50_000, 2))
    train(tiny, tmp_path, task=Product(rows))
    rows[123, 0] += 0.01
    with pytest.raises(InputError, match="has changed since"):
        train(tiny, tmp_path, task=Product(rows), resume=True)


def test_a_fingerprint_of_sums_alone_still_tells_a_change(tiny, tmp_path):
    train(tiny, tmp_path, task=TASK)
    path = tmp_path / "fingerprint.json"
    path.write_text(json.dumps({"sums": json.loads(path.read_text())["sums"]}))
    assert train(tiny, tmp_path, task=TASK, resume=True).summary
    with pytest.raises(InputError, match="has changed since"):
        train(tiny, tmp_path, task=Product(TASK.rows / 2), resume=True)


def test_a_task_with_random_numbers_of_its_own_can_still_be_resumed(tiny, tmp_path):
    task = RandomLabels(0)
    rng = np.random.default_rng()
    task.sample = lambda _, *args: RandomLabels.sample(task, rng, *args)
    first, again = (train(tiny, tmp_path, task=task, resume=True) for _ in range(2))
    assert again.summary == first.summary


def test_inputs_that_training_never_reaches_get_a_warning():
    sizes = {"hidden_size": 2, "iterations": 1, "max_difficulty": 4}
    with pytest.warns(UserWarning, match="8 inputs are always 0"):
        train(act.preset("running-parity", **sizes))
    train(act.preset("parity", **sizes))  # scattered bits reach every input


def test_a_text_run_with_an_own_cell_can_be_plotted(cli):
    Path("text").write_text("a small cat sleeps. " * 10)
    sizes = {"window": 4, "hidden_size": 3, "iterations": 2}
    train(act.preset("text", file="text", **sizes), "run", cell=LayerNormRNN())
    assert len(cli("plot", "run", "--json").json["figures"]) == 2
