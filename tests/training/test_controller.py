import pytest

from act_numpy import train
from act_numpy.training.controller import AIM, LOWEST_TAU, TauController


def test_tau_stays_low_until_the_task_is_learned():
    controller = TauController()
    for _ in range(1000):
        controller.observe(0.3, target=0.02, iterations=1000)
    assert controller.tau == LOWEST_TAU


@pytest.mark.parametrize("iterations", [2000, 50_000])
def test_tau_settles_where_the_error_meets_the_aim(iterations):
    controller = TauController()
    for _ in range(iterations):
        controller.observe(controller.tau / 2, target=0.02, iterations=iterations)
    assert controller.tau / 2 == pytest.approx(AIM * 0.02, rel=0.02)


def test_a_run_logs_tau_and_says_whether_it_reached_the_target(tiny):
    missed = train(tiny.changed(target_error=0.001))
    assert missed.summary.target_reached is False and missed.summary.tau == LOWEST_TAU
    reached = train(tiny.changed(target_error=0.9))
    assert reached.summary.target_reached is True
    assert reached.records[0].tau < reached.records[-1].tau == reached.summary.tau
