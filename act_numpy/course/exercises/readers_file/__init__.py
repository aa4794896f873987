"""my_act.py as text: how it is run, and how functions get into it from a notebook."""
