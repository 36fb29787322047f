"""Programs that an Executor is given as text, as if they were submissions."""
