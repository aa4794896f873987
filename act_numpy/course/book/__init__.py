"""The editions of the course: a folder of files, a website, and the live book."""
