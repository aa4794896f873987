"""Train the runs that have no record yet. Stop at any time: the next call resumes them."""

import argparse

from act_numpy.runner.workers import train_all
from experiments import store
from experiments.plans import PLANS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.run", description=__doc__)
    parser.add_argument("experiments", nargs="+", choices=list(PLANS))
    parser.add_argument("--only", default="", help="only the runs with this text in their name")
    parser.add_argument("--workers", type=int, help="(default: all cores)")
    args = parser.parse_args()
    for experiment in args.experiments:
        done = store.load(experiment)
        plan = {n: s for n, s in PLANS[experiment].items() if n not in done and args.only in n}
        if not plan:
            continue
        folder = store.RUNS / experiment
        for outcome in train_all(plan, folder, workers=args.workers):
            if outcome.run and (summary := outcome.run.summary):
                store.add(experiment, outcome)
                result = f"error {summary.sequence_error:.2%}, N {summary.mean_updates:.2f}"
                print(experiment, outcome.name, f"{result}, {outcome.seconds:.0f} s", flush=True)
            else:
                print(experiment, outcome.name, outcome.failure, flush=True)


if __name__ == "__main__":
    main()
