"""A footage organizer for video editors."""
