"""Trains and evaluates the suggestion models."""
