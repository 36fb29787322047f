"""What each system offers for confining a process."""
