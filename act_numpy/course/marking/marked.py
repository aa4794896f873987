"""What marking found for one row, be it a worksheet or a lab."""

from dataclasses import dataclass
from typing import Any

from act_numpy.course.marking.owners import Row


@dataclass(frozen=True)
class Marked:
    row: Row
    score: float
    max_score: float
    passed: dict[str, bool]  # by exercise
    mistakes: dict[str, str]  # by exercise, in one line each
    heading: str  # which file was marked, on what, and out of how much
    feedback: str
    columns: dict[str, Any]  # of the table of scores, starting with the score
    shows_despite_doubts: bool = False  # whether a doubtful row's student may read the feedback

    @property
    def is_sure(self) -> bool:
        """We know whose the work is and which file counts, and we could read that file."""
        return bool(self.row.work) and not self.row.doubts

    @property
    def note(self) -> str:
        return "; ".join(dict.fromkeys(self.row.notes)) or ("" if self.row.work else "missing")

    def score_out_of(self, maximum: float) -> float:
        return round(self.score / (self.max_score or 1) * maximum, 2)

    def entry(self) -> dict[str, Any]:
        """Its row of the table of scores."""
        mistakes = "; ".join(f"{name}: {text}" for name, text in self.mistakes.items())
        verdict = {"note": self.note, "doubtful": bool(self.row.doubts), "id": self.row.id}
        return {"name": self.row.name} | self.columns | verdict | {"mistakes": mistakes}
