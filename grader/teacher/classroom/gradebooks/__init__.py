"""The LMS's own tables: read for the people in them, and filled in for upload."""
