"""The formats of outside platforms, a package for each."""
