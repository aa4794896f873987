"""Change the text of my_act.py. Whatever else the reader has typed into it stays as it is."""

import builtins
from collections.abc import Collection, Iterable

from act_numpy.course.exercises.catalogue import pair_of
from act_numpy.course.exercises.checking.calling import NotRightYet
from act_numpy.course.exercises.readers_file.carrying import needed_for
from act_numpy.course.exercises.readers_file.statements import (
    Statement,
    by_name,
    labelled,
    own_names,
    statements_in,
)
from act_numpy.course.exercises.reference import IMPORT, REFERENCE

NEW_FILE = f'"""My own Adaptive Computation Time."""\n\n{IMPORT}\n'


def with_statement(text: str, name: str, new: Statement) -> str:
    """It replaces what made that name. A new one, or one too low, goes above its first use."""
    statements = statements_in(text)
    makers = [s for s in statements if name in s.makes]
    old = [s for s in makers if s.makes <= new.makes]
    old = [s for s in statements if s in old or (old and name in s.changes)]
    users = [s for s in statements if name in s.uses and s not in [*makers, *old]]
    is_too_low = makers and users and users[0].start < makers[0].start and name not in REFERENCE
    if makers and not is_too_low and new.text in makers[-1].imports:
        return text
    if old and is_too_low:
        return with_statement(without(text, old), name, new)
    lines = text.split("\n")
    if old:
        *earlier, last = old
        lines[last.start : last.end] = [new.text]
        return without("\n".join(lines), earlier)
    if not users:
        return f"{text.rstrip()}\n\n\n{new.text}\n".lstrip()
    above = users[0].start
    while above and lines[above - 1].startswith("#"):  # a remark stays with its function
        above -= 1
    lines.insert(above, f"{new.text}\n\n")
    return "\n".join(lines)


def without(text: str, statements: list[Statement]) -> str:
    lines = text.split("\n")
    for old in reversed(statements):
        lines[old.start :] = ["\n".join(lines[old.end :]).lstrip("\n")]
    return "\n".join(lines)


def without_functions(text: str, names: Collection[str]) -> str:
    return without(text, [s for s in statements_in(text) if s.makes and s.makes <= set(names)])


def merged(text: str, incoming: dict[str, Statement]) -> str:
    """A reference solution gives way to the reader's own, and never shares a pair with it."""
    made = by_name(statements_in(text))
    own = own_names([*made.values(), *(new for new in incoming.values() if new.is_own_work)])
    for name, new in incoming.items():
        if not (new.is_labelled and own.intersection(pair_of(name))):
            text = with_statement(text, name, new)
    halves = {half for name in own & incoming.keys() for half in pair_of(name)} - own
    return without_functions(text, [h for h in halves if h in made and made[h].is_labelled])


def lacking(text: str, names: Iterable[str]) -> list[str]:
    made = by_name(statements_in(text))
    return [name for name in names if name not in made or made[name].is_stub]


def with_reference(text: str, names: Iterable[str], but: Collection[str] = ()) -> str:
    """Add the reference solutions of these, and of what they call, where the text has none."""
    offered = [Statement(IMPORT), *map(labelled, REFERENCE.values())]
    needed = needed_for([*names, "np"], offered)
    return merged(text, {name: needed[name] for name in lacking(text, needed) if name not in but})


def refuse_clashes(text: str, incoming: dict[str, Statement], asked: Collection[str]) -> None:
    """A helper that only comes along must not change what another function of the file means."""
    statements = statements_in(text)
    made = by_name(statements)
    for name, new in incoming.items():
        if name in asked or name in REFERENCE or not (name in made or hasattr(builtins, name)):
            continue
        is_same = name in made and (made[name].means(new) or new.text in made[name].imports)
        users = {user for s in statements if name in s.uses for user in s.makes} - incoming.keys()
        if users and not is_same:
            raise NotRightYet(
                f"Nothing was kept. `{name}` means something else in your file, where {min(users)} "
                "uses it. Give this one another name, or change it in the file too"
            )
