"""The commands that a hand-out has."""
