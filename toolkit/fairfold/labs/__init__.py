"""The labs and pictures of the lessons, one module for each lesson."""
