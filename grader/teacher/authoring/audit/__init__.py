"""Proving an assignment: that it passes right programs, and catches and names wrong ones."""
