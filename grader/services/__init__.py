"""What runs on Gradescope and Classroom 50, and what their pages share with other CI."""
