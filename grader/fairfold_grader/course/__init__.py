"""The course folder: setting it up, grading what is in it, and reading the results back."""
