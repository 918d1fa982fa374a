"""Turns a file into shots: worker processes decode, and the importing process runs the picture model."""
