"""Known mistakes, each as a small wrong program."""
