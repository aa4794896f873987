"""Sphinx's settings for the book."""

import sys
from importlib.resources import files
from pathlib import Path

from pygments.lexers import TextLexer
from sphinx.highlighting import lexers

sys.path.append(str(Path(__file__).parent))  # for lookup.py

project = "Adaptive Computation Time"
extensions = ["myst_parser", "sphinx_copybutton", "lookup"]
exclude_patterns = ["slides.md"]
myst_enable_extensions = ["dollarmath", "attrs_block"]
myst_heading_anchors = 3
smartquotes = False  # it would turn the -- of a flag into a dash
lexers["output"] = TextLexer()
copybutton_selector = "div:not(.highlight-output, .highlight-text) > div.highlight > pre"
copybutton_exclude = ".gp, .go"  # a console's prompt and output

html_theme = "furo"
html_title = project
html_copy_source = False
html_show_copyright = False
html_use_index = False
html_css_files = ["book.css", "backward.css"]
html_js_files = ["live.js", "halting.js", "adder-weights.js", "adder.js", "sliders.js"]
html_js_files += ["one-unit.js", "backward-terms.js", "backward-picture.js"]
html_js_files += ["backward-check.js", "backward.js"]
html_js_files += ["narrow.js", "search.js"]

# This one file of MathJax has its fonts inside it, so the formulas need no network.
# Its licence is static/tex-svg.LICENSE.txt.
mathjax_path = "tex-svg.js"
mathjax_file = files("sphinx-mathjax-offline") / "static" / "mathjax" / mathjax_path
html_static_path = ["static", str(mathjax_file)]
mathjax3_config = {"options": {"enableMenu": False}}
