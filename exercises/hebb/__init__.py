"""The Hebb assignment."""
