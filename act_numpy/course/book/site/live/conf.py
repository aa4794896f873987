"""Sphinx's settings for the live book: those of the plain book, and a few more files."""

import runpy
from pathlib import Path

PLAIN = Path(__file__).parents[1]
plain = runpy.run_path(str(PLAIN / "conf.py"))
globals().update({name: value for name, value in plain.items() if not name.startswith("__")})

# This stands in the page itself, since it is for when no script can be fetched.
IF_MISSING = """window.addEventListener('load', () => document.querySelector('article h1').after(
  'The code cannot be run, since the scripts did not load. Reload the page. If that does not help, '
  + 'the host lacks the folder _static. On GitHub Pages, that needs the file .nojekyll.'))"""

# building.py adds the files under live/.
html_static_path = [str(PLAIN / path) for path in plain["html_static_path"]]
html_css_files = [*plain["html_css_files"], "live/editor/layout.css", "live/cells.css"]
html_js_files = [*plain["html_js_files"], ("live/opening.js", {"onerror": IF_MISSING})]
