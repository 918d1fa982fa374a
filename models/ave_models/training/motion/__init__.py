"""Trains the camera-motion head on moves made by construction."""
