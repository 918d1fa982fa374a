"""Trains and evaluates the setup and scene models."""
