"""The SQLite library of clips, shots and tags."""
