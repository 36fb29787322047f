"""What people read and upload after a run."""
