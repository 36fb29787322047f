"""A submission's text to code that is safe to load: broken parts fenced off, loops counted."""
