"""Trains the sound network and the sound-source head."""
