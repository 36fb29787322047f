"""What an instructor gives to others: hand-outs and autograder packages."""
