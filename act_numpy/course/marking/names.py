"""When two names are the same. Accents count; normal form, letter case and spacing do not."""

import re
import unicodedata
from collections.abc import Iterable


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.casefold().split()))


def words(name: str) -> list[str]:
    """Runs of letters and digits, with their marks: a regex's \\w would drop Hindi's vowels."""
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name).split()


def squeezed(name: str) -> str:
    return "".join(words(folded(name)))


def first_name_first(name: str) -> str:
    last, _, first = name.partition(",")
    return f"{first} {last}".strip()


def without_number(name: str) -> str:
    return re.sub(r" \(\d+\)$", "", name)


def told_apart(names: Iterable[str]) -> list[str]:
    """Namesakes get (2), (3), … in their order."""
    distinct: dict[str, str] = {}
    for name in names:
        numbered = name
        number = 1
        while folded(numbered) in distinct:
            number += 1
            numbered = f"{name} ({number})"
        distinct[folded(numbered)] = numbered
    return list(distinct.values())


def file_stem(number: int, name: str) -> str:
    return "-".join([f"{number:02}", *words(name)])[:60]
