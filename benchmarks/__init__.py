"""Measurements of the grader, and the synthetic submissions they run on."""
