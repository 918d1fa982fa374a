"""Rebuilds and evaluates the shipped models."""
