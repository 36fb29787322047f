"""The Executor interface, its messages, and the code that runs beside a student's."""
