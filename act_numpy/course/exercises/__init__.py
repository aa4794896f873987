"""The catalogue: every function that a reader writes, with its points, cases and known mistakes."""

from act_numpy.course.exercises.form import Exercise, Slip, tenths

__all__ = ["Exercise", "Slip", "tenths"]
