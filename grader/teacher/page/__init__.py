"""Building the page that holds a whole lab. What runs in it is in `grader.student.page`."""
