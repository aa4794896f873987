"""The course: four rooms, and my_file.py, which is what a reader imports.

exercises/    the catalogue, the checking of an exercise, and the reader's file
worksheets/   ACT with pen and paper
marking/      from the submissions of a class to one column of marks
book/         the editions of the course: files, a website, and the live book
"""
