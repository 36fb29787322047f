"""Classroom 50's formats."""
