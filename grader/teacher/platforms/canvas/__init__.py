"""Canvas's formats."""
