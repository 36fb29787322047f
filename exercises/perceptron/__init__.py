"""The perceptron assignment."""
