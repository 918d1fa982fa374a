"""Trains the picture tags."""
