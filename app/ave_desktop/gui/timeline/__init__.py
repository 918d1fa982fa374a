"""The cut."""
