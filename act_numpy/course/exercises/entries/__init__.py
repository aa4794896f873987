"""The exercises themselves, by part of the course: their calls, cases and known mistakes."""
