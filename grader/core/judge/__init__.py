"""Every comparison happens here, in the grader, on plain data."""
