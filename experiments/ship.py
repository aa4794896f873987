"""Copy each task's course run with the median error of its three seeds into the package."""

import shutil

from act_numpy.tasks import TASKS
from act_numpy.training.storage import PRETRAINED, load_run, run_folder
from experiments.store import RUNS, Record, by_model


def median_run(task: str) -> Record:
    return sorted(by_model(f"course-{task}")["act"], key=lambda record: record["sequence_error"])[1]


if __name__ == "__main__":
    for task in TASKS:
        source = RUNS / f"course-{task}" / median_run(task)["run"]
        print(source, load_run(source))  # refuses a missing or damaged run
        shutil.copytree(source, run_folder(PRETRAINED + task), dirs_exist_ok=True)
