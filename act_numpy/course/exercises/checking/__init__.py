"""Check one exercise, by a plain call: for a notebook, the lab and the book alike."""
