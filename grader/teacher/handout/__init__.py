"""The folder that students get: stub, lesson, checker and translations."""
