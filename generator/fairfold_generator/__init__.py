"""Seeded data sets and the generated sample class."""
