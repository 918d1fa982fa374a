"""Search by what is in the picture, by likeness, and by what is said."""
