"""The files that `neurograde new` copies."""
