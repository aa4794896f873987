"""Finite differences and their report. Nothing here knows about ACT."""
