"""Declaring exercises and judging answers. Imports nothing: students' processes load it."""
