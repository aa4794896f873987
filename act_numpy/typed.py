"""Numbers as people type them. The text is matched against patterns, and never evaluated."""

import re

from act_numpy.validation import InputError


def parse_number(text: str) -> float:
    """One number."""
    cleaned = text.strip().replace("−", "-")
    if not re.fullmatch(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?", cleaned):
        raise InputError(f"{text!r} is not a number: write it like 0.01 or 1e-2")
    return float(cleaned)


def parse_whole_number(text: str) -> int:
    """One whole number, which may be written like 40000 or 4e4."""
    number = parse_number(text)
    if not number.is_integer():
        raise InputError(f"{text!r} is not a whole number")
    return int(number)
