"""From downloads to a roster of students and their files."""
