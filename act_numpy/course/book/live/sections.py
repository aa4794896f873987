"""In the live book, my_act.py is its editors, each under a heading. This fills them from a file."""

import ast
from dataclasses import dataclass
from itertools import takewhile

from act_numpy.course.exercises.readers_file.editing import without
from act_numpy.course.exercises.readers_file.statements import Statement, by_name, statements_in
from act_numpy.course.exercises.reference import REFERENCE

TOP = "top"
REST = "rest"
KEPT = "# You had kept this version in my_act.py. It is the one that counts, since it comes last."

Drafts = dict[str, str]  # the text of each editor, by its key


@dataclass(frozen=True)
class Section:
    key: str
    heading: str
    code: str  # before the reader has changed it


def drafts_from(text: str, sections: list[Section]) -> Drafts:
    """An editor whose heading the file lacks gains the stubs or given functions that it lacks."""
    drafts = distributed(text, sections)
    made = by_name(statements_in(text))
    for section in sections:
        if section.heading not in text.split("\n") or section.key == TOP:
            absent = [s.text for s in statements_in(section.code) if s.makes - made.keys()]
            drafts[section.key] = "\n\n\n".join([drafts[section.key], *absent]).strip("\n")
    return drafts


def distributed(text: str, sections: list[Section]) -> Drafts:
    """A function of the course goes to its own editor, and any other line stays under its heading.

    In a file with no headings, those other lines stay above every function that they were above.
    """
    lines = text.split("\n")
    key_of_heading = {section.heading: section.key for section in sections if section.heading}
    if key_of_heading.keys() & lines:
        homes = under_headings(lines, key_of_heading)
    else:
        homes = with_next_functions(text, sections)
    for function, key in functions_in(text, sections):
        homes[function.start : function.end] = [key] * (function.end - function.start)

    drafts: dict[str, list[str]] = {section.key: [] for section in sections}
    for line, home in zip(lines, homes, strict=True):
        if line not in key_of_heading:
            drafts[home].append(line)
    return {key: "\n".join(draft).strip("\n") for key, draft in drafts.items()}


def functions_in(text: str, sections: list[Section]) -> list[tuple[Statement, str]]:
    """Each of the course's, with the key of its editor."""
    key_of = dict.fromkeys(REFERENCE, REST)
    for section in sections[1:]:
        key_of |= dict.fromkeys(by_name(statements_in(section.code)), section.key)
    functions = [s for s in statements_in(text) if s.text.startswith(("def ", "@"))]
    return [(s, key_of[name]) for s in functions for name in s.makes if name in key_of]


def under_headings(lines: list[str], key_of_heading: dict[str, str]) -> list[str]:
    homes = []
    home = TOP
    for line in lines:
        home = key_of_heading.get(line, home)
        homes.append(home)
    return homes


def with_next_functions(text: str, sections: list[Section]) -> list[str]:
    opening = takewhile(lambda s: s.imports or isinstance(s.node, ast.Expr), statements_in(text))
    homes = [TOP] * max((statement.end for statement in opening), default=0)
    keys = [section.key for section in sections]
    functions = functions_in(text, sections)
    for place, (function, _) in enumerate(functions):
        first_below = min((key for _, key in functions[place:]), key=keys.index)
        homes += [first_below] * (function.end - len(homes))
    return homes + [REST] * (text.count("\n") + 1 - len(homes))


def migrated(file: str, typed: Drafts, sections: list[Section]) -> Drafts:
    """Version 0.5 stored a my_act.py beside the editors. They gain what only that file has."""
    file = without(file, [s for s in statements_in(file) if s.is_labelled])
    drafts = drafts_from(file, sections) | typed
    for key, kept in distributed(file, sections).items():
        in_editor = statements_in(drafts[key])
        if only_kept := [s.text for s in statements_in(kept) if not any(map(s.means, in_editor))]:
            drafts[key] = "\n\n\n".join([drafts[key], f"{KEPT}\n{only_kept[0]}", *only_kept[1:]])
    return drafts
