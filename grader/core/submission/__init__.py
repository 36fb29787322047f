"""Files as students hand them in, to source that can be loaded."""
