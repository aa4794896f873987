"""A summary as text."""

from act_numpy.cli.common import table
from act_numpy.training.run import Summary


def summary_text(summary: Summary) -> str:
    lines = [
        f"{summary.task}, {summary.model}, {summary.iterations} iterations, "
        f"measured on {summary.examples} fresh examples",
        f"sequence error {summary.sequence_error:.2%}, mean updates N {summary.mean_updates:.2f}, "
        f"mean ponder ρ {summary.mean_ponder:.2f}",
    ]
    if summary.target_error is not None:
        verdict = "reached" if summary.target_reached else "NOT reached: train longer or raise it"
        lines.append(
            f"target error {summary.target_error:.2%} {verdict}; final τ {summary.tau:.2g}"
        )
    stride = 1 + len(summary.by_difficulty) // 17  # --json has them all
    rows = [
        (level.difficulty, f"{level.sequence_error:.1%}", f"{level.mean_updates:.2f}")
        for level in summary.by_difficulty[::-stride][::-1]
    ]
    return "\n".join([*lines, "", table([("difficulty", "error", "N"), *rows])])
