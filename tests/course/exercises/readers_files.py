"""Files as readers write them: right in several styles, wrong, and unfinished."""

from pathlib import Path

from act_numpy.course.exercises.catalogue import EXERCISES
from act_numpy.course.exercises.readers_file.statements import as_stub
from act_numpy.course.exercises.reference import IMPORT, REFERENCE, kept_up_to

CHAPTERS = range(1, 6)
MARKED = [exercise for exercise in EXERCISES if exercise.chapter in CHAPTERS]
PLAIN = "\n\n\n".join([IMPORT, *(REFERENCE[name].text for name in kept_up_to(CHAPTERS[-1]))]) + "\n"
TABLE = """
ODD = []
for count in range(50):
    ODD.append(count % 2)
def running_parity(x):
    display(x)
    return np.where(x == 0, 0, np.array(ODD)[np.cumsum(x == 1)])
print(running_parity(np.ones(3)))
"""


def changed(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def stubbed(name):
    return REFERENCE[name].text, as_stub(REFERENCE[name]).text


# Each with the numbers of the exercises that are not right in it.
FILES = {
    "plain": (PLAIN, set()),
    "another style": (Path(__file__).with_name("another_hand.py").read_text("utf-8"), set()),
    "a table and try-outs": (PLAIN + TABLE + "1 / 0\n", set()),
    "wrong": (
        changed(PLAIN, ("y = x @ W.T + b", "y = x @ W.T"), ("- dR\n", "+ dR\n")),
        {12, 3},
    ),
    "unfinished": (
        changed(
            PLAIN,
            stubbed("rnn_cell_backward"),
            ("def relative_error(a, b):", "def relative_error(a, b)"),
            ("def running_parity", "def runing_parity"),
        ),
        {1, 14, 11},
    ),
}
