import pytest

from act_numpy.network import act as act_step
from act_numpy.runner import standard_checks as checks


def test_every_standard_check_passes_and_exercises_its_arrays():
    for name, report in checks.standard_checks(seed=1).items():
        unexercised = {array.name for array in report.arrays.values() if array.status != "ok"}
        assert report.passed
        assert unexercised == ({"W_y", "b_y"} if name.endswith("ponder cost") else set()), name


@pytest.mark.parametrize("command", ["gradcheck", "demo"])
def test_a_fault_in_the_ponder_alone_fails_the_command(cli, monkeypatch, command):
    monkeypatch.setattr(act_step, "ponder_cost_backward", lambda dponder, _: 1.001 * dponder)
    monkeypatch.setattr(checks, "CELLS", {"rnn": checks.CELLS["rnn"]})
    called = cli(command, "--json")
    failed = [check["name"] for check in called.json["checks"] if check["status"] != "passed"]
    assert (called.code, failed) == (1, ["rnn, ACT, ponder cost"])
