"""What a student does besides a plain check: watch, hints, plots, pytest and notebooks."""
