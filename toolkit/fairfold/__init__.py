"""What the lessons import: statistics, models, figures, labs and `compare`."""
