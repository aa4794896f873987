"""The lab: folder.py writes the stubs, and grader.py marks a submission in a second process."""
