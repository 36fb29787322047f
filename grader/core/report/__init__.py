"""One record of a check, its schema, and its renderers."""
