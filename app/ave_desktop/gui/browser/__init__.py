"""The shots that the search finds, as a grid or a list."""
