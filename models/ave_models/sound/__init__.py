"""Where the sound of a shot comes from."""
