"""One submission in, one report out. Everybody runs this, and it starts no process."""
