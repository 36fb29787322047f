"""Small changes of a program: to mend a student's slip, or to spoil a reference in an audit."""
