"""Remake what is generated from the chapters. Run it from the root of the repository.

python -m tutorials.build figures        every picture in tutorials/figures
python -m tutorials.build notebooks      the printed outputs in the chapters, then the notebooks
python -m tutorials.build figures 4 6    the same, for some chapters only
"""

import argparse
from pathlib import Path

from tutorials.chapters import find_chapters, run_chapter
from tutorials.diagrams import DIAGRAMS


def build_figures(chapter: Path) -> None:
    drawn = {path: draw() for path, draw in DIAGRAMS.items() if number(path) == number(chapter)}
    for path, figure in (run_chapter(chapter).figures | drawn).items():
        figure.savefig(chapter.parent / path, dpi=80, metadata={"Software": None})


def build_notebook(chapter: Path) -> None:
    # Imported here, because the figures need none of the dev extra.
    import nbformat

    from tutorials.to_notebook import notebook_path, to_notebook

    chapter.write_text(run_chapter(chapter).text, encoding="utf-8")
    nbformat.write(to_notebook(chapter), notebook_path(chapter))


def number(path: Path | str) -> int:
    return int(Path(path).name[:2])


def main() -> None:
    builders = {"figures": build_figures, "notebooks": build_notebook}
    chapters = {number(chapter): chapter for chapter in find_chapters()}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=builders)
    parser.add_argument("chapters", nargs="*", type=int, help="their numbers (default: all)")
    args = parser.parse_args()
    if unknown := set(args.chapters) - set(chapters):
        parser.error(f"there is no chapter {min(unknown)}")
    for chosen in args.chapters or chapters:
        print(chapters[chosen].name, flush=True)
        builders[args.what](chapters[chosen])


if __name__ == "__main__":
    main()
