"""The panels around the browser."""
