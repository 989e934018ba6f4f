"""Exercises, checking and grading."""
