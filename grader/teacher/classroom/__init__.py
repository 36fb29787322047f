"""A class in, gradebooks out."""
