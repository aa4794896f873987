"""Remake the README's generated parts, each of which stands between two HTML comments."""

import argparse
import inspect
import re
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from act_numpy.cli.dispatch import dispatch
from act_numpy.layers.mean_field import mean_field_backward, mean_field_forward
from experiments.report import beside_the_paper

README = Path(__file__).parents[1] / "README.md"
DEMO_PICTURE = README.parent / "docs" / "figures" / "demo_parity.png"
GENERATED = re.compile(r"<!-- generated: (\w+) -->\n.*?<!-- end -->", re.DOTALL)
TRACE = "trace 0.1 0.3 0.4 0.4 --states 1 2 3 4"


def fenced(language: str, text: str) -> str:
    return f"```{language}\n{text}```"


def trace() -> str:
    with redirect_stdout(StringIO()) as printed:
        dispatch(TRACE.split())
    return fenced("console", f"$ act-numpy {TRACE}\n{printed.getvalue()}")


def pair() -> str:
    sources = [inspect.getsource(mean_field_forward), inspect.getsource(mean_field_backward)]
    return fenced("py", "\n\n".join(sources))  # "python" is for examples that run by themselves


def output_of_example(readme: str) -> str:
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    with redirect_stdout(StringIO()) as printed:
        exec(example, {})
    return fenced("text", printed.getvalue())


def refreshed(readme: str) -> str:
    parts = {
        "trace": trace(),
        "pair": pair(),
        "check": output_of_example(readme),
        "tasks": beside_the_paper(),
    }

    def filled(match: re.Match[str]) -> str:
        name = match[1]
        return f"<!-- generated: {name} -->\n\n{parts[name]}\n\n<!-- end -->"

    return GENERATED.sub(filled, readme)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--demo", type=Path, help="a folder of `act-numpy demo`, for its picture")
    args = parser.parse_args()
    README.write_text(refreshed(README.read_text("utf-8")), "utf-8")
    if args.demo:
        shutil.copyfile(args.demo / "overview.png", DEMO_PICTURE)
