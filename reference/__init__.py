"""The answers. Nothing in this package may reach a hand-out."""
