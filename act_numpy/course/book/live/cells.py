"""Cut a chapter into the cells of the live book. Some of them are parts of my_act.py."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from zlib import crc32

from act_numpy.course.book.chapters import blocks_of, chapter_files, comments_on, is_folded
from act_numpy.course.book.editions import kept_functions
from act_numpy.course.book.live.sections import REST, TOP, Section
from act_numpy.course.exercises.catalogue import EXERCISE_OF, LIVE_CHAPTERS, pair_of
from act_numpy.course.exercises.readers_file.editing import NEW_FILE, without
from act_numpy.course.exercises.readers_file.statements import as_stub, labelled, statements_in
from act_numpy.course.exercises.reference import REFERENCE

FOR_NOTEBOOKS = "from act_numpy.course.my_file import", "catch_up(", "keep("


@dataclass(frozen=True)
class PageCell:
    key: str  # under which the browser stores what the reader types
    block: int  # which of the chapter's blocks of code it comes from
    code: str  # before the reader has changed it
    functions: tuple[str, ...] = ()  # if it is a part of my_act.py
    reference: str = ""  # if it is an exercise
    pair: str = ""  # two cells that have the halves of one pair have the same
    starts_from: tuple[str, ...] = ()  # functions whose text, renamed, stands in for its stubs
    is_folded: bool = False
    trains: bool = False
    draws: bool = False
    adders: tuple[str, ...] = ()  # files of weights, each for a live adder below its block


@cache
def cells_of(chapter: int) -> list[PageCell]:
    """An empty one comes last, for the reader's own trials."""
    cells = []
    blocks = blocks_of(chapter_files()[chapter])
    for place, block in enumerate(blocks):
        for code in parts_of(block["code"], chapter):
            if functions := tuple(kept_functions(code, chapter)):
                cells.append(file_cell(place, functions))
                continue
            cell = PageCell(
                key_of(chapter, code),
                place,
                code,
                is_folded=is_folded(block),
                trains=bool(comments_on(block, "trains")),
                draws=bool(block["picture"]),
                adders=tuple(comments_on(block, "adder")),
            )
            cells.append(cell)
    return [*cells, PageCell(key_of(chapter, ""), len(blocks), "")]


def parts_of(code: str, chapter: int) -> Iterator[str]:
    """The functions that go into my_act.py are parted from the code around them."""
    code = without(code, [s for s in statements_in(code) if s.text.startswith(FOR_NOTEBOOKS)])
    kept = kept_functions(code, chapter).values()
    lines = code.split("\n")
    start = 0
    for _, statements in groupby(statements_in(code), lambda statement: statement in kept):
        end = list(statements)[-1].end
        yield "\n".join(lines[start:end]).strip()
        start = end


def key_of(chapter: int, code: str) -> str:
    return f"{chapter}-{crc32(code.encode()):x}"


def file_cell(block: int, functions: tuple[str, ...]) -> PageCell:
    """A helper beside an exercise comes only with the reference solution. In every reader's file,
    it would overrule a helper of their own that has its name, such as sigmoid."""
    solutions = [REFERENCE[function] for function in functions]
    written = tuple(function for function in functions if function in EXERCISE_OF)
    if not written:
        given = "\n\n\n".join(solution.text for solution in solutions)
        return PageCell(",".join(functions), block, given, functions)
    stubs = "\n\n\n".join(as_stub(REFERENCE[function]).text for function in written)
    reference = "\n\n\n".join(labelled(solution).text for solution in solutions)
    pair = pair_of(written[0])[0]
    starts_from = tuple(EXERCISE_OF[written[0]].starts_from)
    return PageCell(",".join(written), block, stubs, written, reference, pair, starts_from)


def file_sections() -> list[Section]:
    """The editors that make up my_act.py, in its order."""
    sections = [Section(TOP, "", NEW_FILE.strip())]
    for chapter in LIVE_CHAPTERS:
        for cell in cells_of(chapter):
            if cell.functions:
                heading = f"# %% Chapter {chapter}: {', '.join(cell.functions)}"
                sections.append(Section(cell.key, heading, cell.code))
    return [*sections, Section(REST, "# %% The rest", "")]
