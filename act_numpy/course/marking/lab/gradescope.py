"""The autograder that Gradescope builds its image from."""

import io
import zipfile

from act_numpy.course.book.delivery import package_files
from act_numpy.course.marking.lab.folder import as_choice
from act_numpy.course.marking.lab.grader import Marking

START = """#!/usr/bin/env bash
set -u
root="${AUTOGRADER:-/autograder}"  # set AUTOGRADER to try this in another folder
"""
# The package runs from where it is unpacked, since Ubuntu 22.04's own pip cannot install it.
SETUP = """set -e
python3 -c 'import ensurepip' || { apt-get update && apt-get install -y python3 python3-venv; }
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install 'numpy>=1.26' 'matplotlib>=3.8'
"""
RUN = """mkdir -p "$root/results"
PYTHONPATH="$root/source" "$root/venv/bin/python" -m act_numpy lab check "$root/submission" \\
    {flags} --json > "$root/results/results.json"
test -s "$root/results/results.json"  # a low score is no failure of the autograder
"""


def autograder_zip(marking: Marking) -> bytes:
    files = package_files()
    flags = f'--exercises "{as_choice(marking.exercises)}"'
    if marking.strict:
        flags += " --strict"
    if marking.extra:
        files["extra.py"] = marking.extra
        flags += ' --extra "$root/source/extra.py"'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, script in ("setup.sh", SETUP), ("run_autograder", RUN.format(flags=flags)):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix
            entry.external_attr = 0o100755 << 16  # a program
            archive.writestr(entry, START + script)
        for name, path in sorted(files.items()):
            archive.writestr(name, path.read_bytes())
    return content.getvalue()
