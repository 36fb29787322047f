"""What instructors and authors run. None of it goes into a hand-out."""
