"""Building a bank from an assignment's strategies, reference and wrong programs."""
