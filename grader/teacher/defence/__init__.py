"""Questions for an oral defence, about each student's own code."""
