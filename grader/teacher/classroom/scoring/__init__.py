"""From a raw score to a final one: overrides, extensions and lateness."""
