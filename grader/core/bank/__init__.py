"""Cases generated once and replayed for everyone."""
