"""Source and inputs in, plain data out, under limits."""
