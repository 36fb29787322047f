"""Python as WebAssembly: the runtime that the browser page shares, and workers that run on it."""
