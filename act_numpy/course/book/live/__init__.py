"""The course in a browser. building.py makes the site, and worker.py is what runs in it."""
