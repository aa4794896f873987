"""The demo's runs. On parity, extra updates help. On running parity, choosing them helps."""

import os
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread

from act_numpy.runner.run import Run
from act_numpy.runner.trainer import Callback, train
from act_numpy.training.presets import preset
from act_numpy.training.settings import Settings

EXAMPLE = "++-+--++-+-+"


def demo_settings(seed: int) -> dict[str, Settings]:
    return {
        "act": preset("parity", seed=seed),
        "running_act": preset("running-parity", seed=seed),
        "repeat": preset("parity", seed=seed, model="repeat"),
        "no_act": preset("parity", seed=seed, repeats=1),
        "running_repeat": preset("running-parity", seed=seed, model="repeat"),
    }


def demo_runs(seed: int, folder: Path, callback: Callback) -> dict[str, Run]:
    """Train each in a folder of its own. A run that is already there is taken up, not redone."""
    plan = demo_settings(seed)
    baselines = [sys.executable, "-m", __name__, str(seed), str(folder)]
    with Popen(baselines, stdin=PIPE, stderr=DEVNULL) as second_core:
        try:
            for name in "act", "running_act":
                train(plan[name], folder / name, resume=True, callback=callback)
            second_core.wait()
        finally:
            second_core.kill()
    # Whatever the other process failed at is tried again here, where its error can be shown.
    return {name: train(plan[name], folder / name, resume=True, callback=callback) for name in plan}


if __name__ == "__main__":
    # The pipe closes when the parent ends, even if that is killed.
    Thread(target=lambda: os.read(0, 1) or os._exit(1), daemon=True).start()
    for name, settings in demo_settings(int(sys.argv[1])).items():
        if settings.uses("repeats"):
            train(settings, Path(sys.argv[2]) / name, resume=True)
