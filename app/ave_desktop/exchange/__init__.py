"""Hands cuts and shot lists to NLEs, and reads their timelines."""
