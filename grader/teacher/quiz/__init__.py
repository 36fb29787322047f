"""A test worked by hand: its variants, papers, key and exports."""
