"""The code that runs beside a student's. It knows no answers and judges nothing."""
