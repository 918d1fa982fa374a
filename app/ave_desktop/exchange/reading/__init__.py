"""Reads the picture of a cut that was begun elsewhere, and matches it to clips."""
