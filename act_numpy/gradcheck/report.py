"""The result of a gradient check, and its table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from act_numpy.tables import table

EXPLANATIONS = {  # of each status that makes a check inconclusive
    "discontinuity": "on a discontinuity, so not compared: move the input a little",
    "kink": "on a kink, where the two one-sided slopes differ: move the input a little",
    "below rounding": "not measured to 0.1% by any step, since forward's rounding or a jump hides "
    "the slope: use inputs and outputs nearer to 1",
    "not repeatable": "forward does not repeat: it gives other outputs for the same inputs. Fix "
    "its random numbers (as of dropout), and let it keep no state between calls",
    "wrong nearby": "either your inputs hide a mistake, or backward counts on something that the "
    "move broke, such as symmetry or a sum of 1. To tell which, check at random valid inputs",
}
NOTHING_EXERCISED = (
    "nothing was tested, since every gradient is zero here: choose inputs that move the outputs"
)
GRAVITY = "ok", *EXPLANATIONS, "wrong"


@dataclass(frozen=True)
class Comparison:
    """One entry, or one random direction."""

    where: str
    analytic: float
    numeric: float
    allowed: float  # the largest difference that still counts as agreement
    step: float = 0.0  # at which `numeric` was measured
    status: str = "ok"
    coarse: bool = False  # forward rounds far more than float64 would
    at_kink: bool = False

    @property
    def excess(self) -> float:
        """The difference as a multiple of what is allowed."""
        difference = abs(self.analytic - self.numeric)
        if difference == 0:
            return 0.0
        return difference / self.allowed if self.allowed > 0 and difference > 0 else float("inf")

    @property
    def relative_error(self) -> float:
        scale = max(abs(self.analytic), abs(self.numeric))
        return abs(self.analytic - self.numeric) / scale if scale else 0.0


@dataclass(frozen=True)
class ArrayReport:
    """status is "ok", "not exercised", "wrong", or one of those in EXPLANATIONS."""

    name: str
    status: str
    compared: int = 0
    worst: Comparison | None = None
    retried: int = 0  # nudges that crossed a discontinuity, and were compared at a smaller step
    discontinuous: int = 0  # nudges that crossed one at every step, and were not compared
    note: str = ""
    comparisons: tuple[Comparison, ...] = field(default=(), repr=False)
    # Measures one comparison again at every step. Only a picture needs that.
    slopes_by_step: Callable[[str], dict[float, float]] | None = field(
        default=None, repr=False, compare=False
    )

    @classmethod
    def of(
        cls, name: str, tried: list[Comparison], retried: int, note: str, slopes: Any
    ) -> "ArrayReport":
        made = tuple(c for c in tried if c.status != "discontinuity")
        status = max((c.status for c in tried), key=GRAVITY.index, default="ok")
        if status == "ok" and not any(c.analytic for c in made):
            status = "not exercised"
        worst = max(made, key=lambda c: (GRAVITY.index(c.status), c.excess), default=None)
        return cls(
            name, status, len(made), worst, retried, len(tried) - len(made), note, made, slopes
        )

    def with_notes(self, *notes: str) -> "ArrayReport":
        return replace(self, note="; ".join(filter(None, [self.note, *notes])))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"slopes_by_step": None}  # it holds forward, which may not pickle


@dataclass(frozen=True)
class GradientReport:
    """Print it, or end a notebook's cell with it, for the table. It is true if it has passed."""

    arrays: dict[str, ArrayReport]
    note: str = ""  # on the check as a whole

    def names_with(self, *statuses: str) -> list[str]:
        return [name for name, array in self.arrays.items() if array.status in statuses]

    @property
    def status(self) -> str:
        """One of "passed", "failed" and "inconclusive"."""
        if self.names_with("wrong"):
            return "failed"
        if self.names_with(*EXPLANATIONS) or not self.names_with("ok"):
            return "inconclusive"
        return "passed"

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def rows(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = [
            ("array", "status", "compared", "worst", "analytic", "numeric", "rel. error")
        ]
        for array in self.arrays.values():
            w = array.worst
            values = (f"{w.analytic:.8g}", f"{w.numeric:.8g}") if w else ("-", "-")
            where, error = (w.where, f"{w.relative_error:.0e}") if w else ("-", "-")
            if w and w.status == "ok" and w.relative_error > 0.01:  # rounding over rounding
                error = "both near 0"
            rows.append((array.name, array.status, str(array.compared), where, *values, error))
        return rows

    def conclusion(self) -> list[str]:
        notes = [f"{array.name}: {array.note}" for array in self.arrays.values() if array.note]
        if self.note:
            notes.append(self.note)
        if self.names_with("not exercised") == list(self.arrays):
            notes.append(NOTHING_EXERCISED)
        return [*notes, self.status]

    def __repr__(self) -> str:
        return "\n".join([table(self.rows()), *self.conclusion()])

    def _repr_html_(self) -> str:
        rows = (
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for index, row in enumerate(self.rows())
            for tag in ["td" if index else "th"]
        )
        lines = (f"<p>{escape(line)}</p>" for line in self.conclusion())
        return f"<table>{''.join(rows)}</table>{''.join(lines)}"
