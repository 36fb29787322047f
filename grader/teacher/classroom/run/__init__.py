"""Grading a class into a results folder, on all cores and resumably."""
