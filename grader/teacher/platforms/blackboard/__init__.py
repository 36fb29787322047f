"""Blackboard's formats."""
