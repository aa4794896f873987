"""Remake the chapters' pictures, printed outputs and notebooks, from the repository's root.

python -m tools.build        all chapters
python -m tools.build 4 6    some of them
"""

import argparse
from pathlib import Path

import nbformat

from tools.diagrams import DIAGRAMS
from tools.run_chapters import can_run, find_chapters, number, run_chapter
from tools.to_notebook import EXERCISES, WORKED, notebook_path, to_notebook


def build(chapter: Path) -> None:
    result = run_chapter(chapter)
    drawn = {path: draw() for path, draw in DIAGRAMS.items() if number(path) == number(chapter)}
    for path, figure in (result.figures | drawn).items():
        figure.savefig(chapter.parent / path, dpi=80, metadata={"Software": None})
    chapter.write_text(result.text, encoding="utf-8")
    for edition in WORKED, EXERCISES:
        notebook_path(chapter, edition).parent.mkdir(exist_ok=True)
        nbformat.write(to_notebook(chapter, edition), notebook_path(chapter, edition))


def main() -> None:
    chapters = find_chapters()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("chapters", nargs="*", type=int, help="their numbers (default: all)")
    args = parser.parse_args()
    if unknown := set(args.chapters) - set(map(number, chapters)):
        parser.error(f"there is no chapter {min(unknown)}")
    for chapter in chapters:
        if number(chapter) in args.chapters or (can_run(chapter) and not args.chapters):
            print(chapter.name, flush=True)
            build(chapter)


if __name__ == "__main__":
    main()
