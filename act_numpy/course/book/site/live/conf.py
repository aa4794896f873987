"""Sphinx's settings for the live book: those of the plain book, and a few more files."""

import runpy
from pathlib import Path

PLAIN = Path(__file__).parents[1]
plain = runpy.run_path(str(PLAIN / "conf.py"))
globals().update({name: value for name, value in plain.items() if not name.startswith("__")})

html_static_path = [str(PLAIN / path) for path in plain["html_static_path"]] + ["static"]
html_css_files = [*plain["html_css_files"], "editor/layout.css", "cells.css"]
html_js_files = [*plain["html_js_files"], "opening.js"]
