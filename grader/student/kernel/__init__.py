"""From a running kernel to a program that has the same functions, for the judge to grade."""
