"""Trains the shot boundary network on edits made by construction."""
