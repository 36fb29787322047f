"""The commands for instructors and authors, which a hand-out lacks."""
