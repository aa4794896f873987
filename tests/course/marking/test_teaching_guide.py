"""The guide's commands as printed, on a small class whose files come from the chapters."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

from tests.course.exercises.test_my_file import sitting
from tests.course.marking.submitting import write, zipped
from tests.course.marking.test_lab import PRIVATE

GUIDE = (Path(__file__).parents[3] / "tutorials/teaching-guide.md").read_text("utf-8")
GATE = """
def gate_forward(x, a):
    g = 1 / (1 + np.exp(-a))
    return x * g, (x, g)
def gate_backward(dy, cache):
    x, g = cache
    return dy * g, (dy * x * g * (1 - g)).sum(axis=0)
"""
EXPORT = """Student,ID,Section,Worksheet (1),Lab (2)
Points Possible,,,20,30
"Quill, Ada",11,A,,
"Marsh, Bo",12,A,,
"Fenn, Cy",13,A,,
"Moss, Di",14,A,,
"""


def my_act_from(edition, change):
    """Run the notebooks of chapters 2 to 8 on the hand-out, all but what trains or draws."""
    shutil.copy("handout/my_act.py", ".")
    for notebook in sorted(Path(edition).glob("0[2-8]-*.ipynb")):
        cells = json.loads(notebook.read_bytes())["cells"][1:]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        last = max(n for n, cell in enumerate(code) if "keep(" in cell and "def train" not in cell)
        sitting(*(change(cell) for cell in code[: last + 1] if "Figure(" not in cell))
    text = Path("my_act.py").read_text("utf-8")
    Path("my_act.py").unlink()
    return text


def column(file, title, who="ID"):
    rows = csv.DictReader(Path(file).read_text("utf-8-sig").splitlines())
    return {row[who]: float(row[title]) for row in rows}


def test_a_class_from_the_hand_out_to_the_marks(cli, capsys):
    block = re.search(r"```sh\n(# Before.*?)```", GUIDE, re.S)[1]
    before, after = [re.findall(r"^act-numpy (.*)", part, re.M) for part in block.split("# After")]
    write(".", {"export.csv": EXPORT, "private.py": PRIVATE})
    for command in before:
        assert cli(*shlex.split(command)).code == 0

    worked = Path(__file__).parents[3] / "tutorials/notebooks"
    typed = my_act_from(worked, lambda cell: re.sub("  # supplied by.*", "", cell))
    labs = {
        "quillada_11_1_my_act.py": typed + GATE,
        "marshbo_12_2_my_act.py": (typed + GATE).replace("dy * g,", "dy,"),
        "fenncy_13_3_my_act.py": my_act_from(worked, str),
        "mossdi_14_4_my_act.py": "import numpy as np",
    }
    (sheet,) = Path("week1/students").glob("*Quill*.txt")
    key = Path("week1/keys", f"{sheet.stem}.md").read_text("utf-8").split("```")[1]
    head = re.findall(r"^(?:name|sheet) =.*", sheet.read_text("utf-8"), re.M)
    sheets = {"quillada_11_5_sheet.txt": "\n".join(head + key.splitlines()[1:])}
    write(".", {"labs.zip": zipped(labs), "week1/sheets.zip": zipped(sheets)})
    capsys.readouterr()
    said = [cli(*shlex.split(command)).out for command in after]

    assert column("sheets.csv", "Worksheet (1)") == {"11": 20}
    assert column("labs.csv", "Lab (2)") == {"11": 30, "12": 15, "13": 0}
    assert column("chapters.csv", "score", "id") == {"11": 150, "12": 150, "13": 0, "14": 0}
    assert re.search("! Moss, Di.*none of the chosen functions", said[1])
