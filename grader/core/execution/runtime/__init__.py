"""The code that runs in a sandboxed process. It knows no answers and judges nothing."""
