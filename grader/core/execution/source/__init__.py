"""Source text to code that is safe to load: broken parts fenced off, demos left out."""
