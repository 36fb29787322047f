"""Microsoft Teams's formats."""
