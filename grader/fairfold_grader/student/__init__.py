"""The student's own copy of the course."""
