"""Gradescope's formats."""
