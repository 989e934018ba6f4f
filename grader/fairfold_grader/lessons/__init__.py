"""One module of exercise declarations for each lesson. They hold the solutions."""
