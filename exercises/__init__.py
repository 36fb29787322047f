"""The assignments that come with the kit, one to a folder."""
