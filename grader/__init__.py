"""The grader: it knows about steps, cases and submissions, and nothing about neurons."""

__version__ = "0.1.0"
