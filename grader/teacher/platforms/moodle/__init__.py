"""Moodle's formats."""
