"""GitHub Actions and GitLab CI, where a student's pushes are checked."""
