"""The grader: it knows about steps, cases and submissions, and nothing about neurons."""

__version__ = "0.1.0"

# Goes up whenever the same work may earn another score. A results folder holds one marking only.
MARKING = 2
